import asyncio

import pytest

from tests.support.sessions import Club


@pytest.fixture
async def club(tmp_path):
    """An error that escapes into the event loop would only be logged: here it fails the test."""
    escaped = []
    asyncio.get_running_loop().set_exception_handler(lambda _, context: escaped.append(context))
    async with Club(tmp_path) as club:
        yield club
    assert escaped == []
