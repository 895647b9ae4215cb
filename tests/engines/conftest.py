from contextlib import ExitStack

import pytest
from support.servers.harness import ASKS, SERVICES, Service, configure


@pytest.fixture
def serve():
    """Starts a service's test server, and stops it afterwards."""
    with ExitStack() as servers:

        def start(name):
            server, settings = SERVICES[name]
            return Service(servers.enter_context(server()), settings)

        yield start


@pytest.fixture(params=SERVICES)
def service(request, serve):
    return serve(request.param)


@pytest.fixture
def working(open_workspace, tmp_path):
    """Configures engines and starts a worker. Every promise must hold when the test ends."""
    with ExitStack() as stack:

        def start(**tables):
            configure(tmp_path, **tables)
            workspace = open_workspace(kinds=[ASKS])
            stack.callback(_audit, workspace)
            stack.enter_context(workspace.worker())
            return workspace

        yield start


def _audit(workspace):
    assert workspace.check() == []
