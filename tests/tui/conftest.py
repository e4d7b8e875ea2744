import pytest

from coup_tui.i18n import set_language
from coup_tui.narration import set_card_names


@pytest.fixture(autouse=True)
def english():
    """The language belongs to the process, so one test's French must not reach the next."""
    yield
    set_language("en")
    set_card_names("duke")
