import tomllib
from importlib.metadata import EntryPoint, distribution
from pathlib import Path

import pytest

PROJECT = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
DECLARED = [
    EntryPoint(name, target, group)
    for group, table in {"console_scripts": PROJECT["scripts"], **PROJECT["entry-points"]}.items()
    for name, target in table.items()
]


@pytest.mark.parametrize("entry", DECLARED, ids=lambda entry: f"{entry.group}:{entry.name}")
def test_every_entry_point_loads(entry):
    assert entry.attr, "it names a module, and nothing in it"
    assert entry.load()


def test_the_installed_entry_points_are_those_declared():
    assert set(distribution("cueline").entry_points) == set(DECLARED), "install the project again"
