import pytest
from support.imports import put


@pytest.fixture
def studio(open_workspace, tmp_path):
    opened = open_workspace(tmp_path / "workspace")
    yield opened
    assert opened.check() == []


@pytest.fixture
def files(tmp_path):
    return tmp_path / "files"


@pytest.fixture
def imported(studio, files):
    """Writes a file, imports it, and gives its document."""

    def import_(name, content, options=None):
        [report] = studio.import_file(put(files / name, content), options=options)
        return studio.document(report.name)

    return import_
