import pytest

from tests.support.ssh_server import ServerProcess


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """An open server for the tests of one file. Nothing that they do may upset it."""
    with ServerProcess(tmp_path_factory.mktemp("server"), "--max-per-address", "50") as server:
        yield server
        assert server.process.poll() is None
        assert "Traceback" not in server.log
