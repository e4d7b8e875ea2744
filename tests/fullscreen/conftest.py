import pytest

from coup_tui.text.i18n import set_language
from coup_tui.text.narration import set_card_names
from tests.support.friends import Friends


@pytest.fixture(autouse=True)
def english():
    """The language belongs to the process, so one test's French must not reach the next."""
    yield
    set_language("en")
    set_card_names("duke")


@pytest.fixture
async def friends(tmp_path):
    """Other machines, on loopback."""
    others = Friends(tmp_path)
    yield others
    await others.go_home()
