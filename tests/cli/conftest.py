import pytest
from support.boards import SCRIPT
from support.command import Command
from support.servers.openai import OpenAI


@pytest.fixture
def cueline(tmp_path):
    """The command, in a folder that has a small `film.fountain`."""
    (tmp_path / "film.fountain").write_text(f"Resolution: 180\n\n{SCRIPT}")
    return Command(tmp_path)


@pytest.fixture
def server(tmp_path):
    """The workspace's speech engine."""
    with OpenAI() as started:
        (tmp_path / "cueline.toml").write_text(
            f'[engines.voice]\ntype = "openai-speech"\nurl = "{started.url}"\nmodel = "tts-1"\n'
        )
        yield started
