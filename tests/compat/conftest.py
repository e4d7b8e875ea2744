import pytest

from tests.compat.release import Release


@pytest.fixture(scope="session")
def old(tmp_path_factory):
    return Release(tmp_path_factory.mktemp("release-0.1.0"))
