import asyncio
import sys

import pytest

from tests.benchmarks.measuring import resident_megabytes
from tests.support.evening import Evening
from tests.support.junk import JunkSender


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
async def test_a_game_finishes_under_junk_and_the_hosts_memory_stays_flat(tmp_path):
    with Evening(tmp_path) as evening:
        host, bots = evening.game_in_progress("Ana", "Bo", "Cy", games=1000)
        sender = JunkSender(host.address)
        await sender.send_junk(100)
        settled = resident_megabytes(host.process.pid)

        await sender.send_junk(300)  # Their buffers alone would come to 75 MB.
        assert resident_megabytes(host.process.pid) < settled + 15

        evening.play_on()
        while not all(" ends: " in bot.output for bot in bots):
            await asyncio.wait_for(sender.send_junk(6), 90)
        sender.stop()

        for process in host, *bots:
            process.wait_for("wins (fair)")
            assert "away" not in process.output
            assert "Traceback" not in process.output
