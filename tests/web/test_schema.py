"""Schemathesis, against a real server. Names that exist are mixed in, so that it gets past 404."""

import subprocess
import sys
from pathlib import Path

from support.pilot import DOOR

SCHEMATHESIS = Path(sys.executable).with_name("schemathesis")
CHECKS = "not_a_server_error,status_code_conformance,response_schema_conformance"
CONFIG = f"""
[dictionaries]
names = {{ values = ["pilot"] }}
items = {{ values = ["{DOOR}", "scene-02", "scene 1 shot 2 line 1"] }}
slots = {{ values = ["frame", "clip", "voice"] }}

[parameters]
"path.name" = {{ dictionary = "names", probability = 0.8 }}
"path.item" = {{ dictionary = "items", probability = 0.8 }}
"path.slot" = {{ dictionary = "slots", probability = 0.8 }}
"""


def test_no_generated_request_gets_a_500_or_an_answer_outside_the_schema(url, workspace, tmp_path):
    (tmp_path / "schemathesis.toml").write_text(CONFIG)
    options = ["--checks", CHECKS, "--phases", "fuzzing", "--max-examples", "10", "--seed", "1"]
    # These never end, or would take away what the others work on.
    for operation in ("follow_events", "delete_document", "delete_item", "rename_document"):
        options += ["--exclude-operation-id", operation]
    # An engine that these set up would be probed, at whatever address was made up for it.
    for operation in ("add_engine", "change_engine"):
        options += ["--exclude-operation-id", operation]
    options += ["--exclude-path", "/stream.mp3", "--suppress-health-check", "all"]
    run = subprocess.run(
        [SCHEMATHESIS, "run", f"{url}/api/openapi.json", *options],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stdout + run.stderr
    assert workspace.renders("pilot"), "no request reached the document"
