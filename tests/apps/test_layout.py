"""Rules of the source's layout that import-linter cannot state."""

import ast
import subprocess
import sys
import zipfile
from collections import defaultdict
from functools import cache
from pathlib import Path

import pytest

from cueline.plugins import application_parts, applications, load_plugin, plugin_names

PROJECT = Path(__file__).parents[2]
SOURCE = PROJECT / "src" / "cueline"
# The manual shows these by name.
MAY_END_IN_ING = {"importing", "exporting", "testing", "staging"}


@cache
def modules():
    return {path.relative_to(SOURCE): ast.parse(path.read_text()) for path in SOURCE.rglob("*.py")}


def is_shell(path):
    return path.parts[0] in ("cli", "web") or path.stem.endswith(("routes", "commands"))


def test_the_command_and_the_pages_never_reach_the_store():
    shells = {path: tree for path, tree in modules().items() if is_shell(path)}
    assert Path("apps/station/routes.py") in shells
    reaching = [
        f"{path}:{node.lineno}"
        for path, tree in shells.items()
        for node in ast.walk(tree)
        if isinstance(node, ast.Attribute) and node.attr in ("store", "transaction", "sql")
    ]
    assert reaching == []


def test_no_class_name_is_defined_twice():
    homes = defaultdict(list)
    for path, tree in modules().items():
        for node in ast.walk(tree):
            if isinstance(node, ast.ClassDef):
                homes[node.name].append(str(path))
    assert {name: paths for name, paths in homes.items() if len(paths) > 1} == {}


def test_no_module_is_a_gerund():
    names = {part for path in modules() for part in path.with_suffix("").parts}
    assert {name for name in names if name.endswith("ing")} - MAY_END_IN_ING == set()


@pytest.mark.parametrize("group", ["kinds", "importers", "exporters", "engines", "default_engines"])
def test_every_declared_plugin_loads(group):
    assert plugin_names(group)
    assert all(load_plugin(group, name) for name in plugin_names(group))


def test_every_folder_in_apps_is_registered_and_its_parts_load():
    folders = {path.parent.name for path in SOURCE.glob("apps/*/__init__.py")}
    assert set(applications()) == folders
    for part in ("tables", "settings", "routes", "commands", "navigation", "details"):
        assert application_parts(part)


def test_the_wheel_carries_every_file_of_the_source(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=PROJECT, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        carried = set(wheel.namelist())
        example = wheel.read("cueline/apps/comic/examples/night-post.md")
    assert example == (PROJECT / "examples/night-post.md").read_bytes()
    files = [path for path in SOURCE.rglob("*.*") if path.is_file() and path.suffix != ".pyc"]
    wanted = {path.relative_to(SOURCE.parent).as_posix() for path in files}
    assert "cueline/apps/storyboard/templates/documents/storyboard.html" in wanted
    assert wanted - carried == set()
