"""The scripts that applications carry for a first try, each listed in `examples/examples.toml`."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

from cueline.errors import NotFound, suggest
from cueline.plugins import application_folders


@dataclass(frozen=True, slots=True)
class Example:
    file: str
    title: str
    about: str
    icon: str = "picture"


def examples() -> list[Example]:
    return [Example(file, **words) for file, (_, words) in sorted(_listed().items())]


def example_script(file: str) -> bytes:
    if file not in (listed := _listed()):
        raise NotFound(f"There is no example {file!r}. {suggest(file, listed)}")
    return (listed[file][0] / file).read_bytes()


def _listed() -> dict[str, tuple[Path, dict[str, str]]]:
    return {
        file: (folder, words)
        for folder in application_folders("examples").values()
        if (index := folder / "examples.toml").is_file()
        for file, words in tomllib.loads(index.read_text("utf-8")).items()
    }
