import pytest

from tests.support.friends import Friends


@pytest.fixture
async def friends(tmp_path):
    """Other machines, on loopback."""
    others = Friends(tmp_path)
    yield others
    await others.go_home()
