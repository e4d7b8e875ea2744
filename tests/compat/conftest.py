import sys

import pytest

from tests.compat.release import Release


@pytest.fixture(scope="session")
def old(tmp_path_factory):
    if sys.platform == "win32":
        pytest.skip("release 0.1.0 is started through `env`, which Windows lacks")
    return Release(tmp_path_factory.mktemp("release-0.1.0"))
