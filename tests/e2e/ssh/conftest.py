import pytest

from tests.support.ssh_server import Club


@pytest.fixture(scope="module")
def club(tmp_path_factory):
    """An open server for the tests of one file. Nothing that they do may upset it."""
    with Club(tmp_path_factory.mktemp("club"), "--max-per-address", "50") as club:
        yield club
        assert club.process.poll() is None
        assert "Traceback" not in club.log
