"""Draw the README's picture of the page, from a real game. It needs Chromium and root.

python -m tests.screenshots.page [FOLDER]
"""

import base64
import os
import sys
import tempfile
from pathlib import Path

from tests.screenshots.__main__ import IMAGES
from tests.screenshots.seeding import SEEDED
from tests.support.browser import browsers
from tests.support.evening import Evening
from tests.support.lan import Lan
from tests.support.terminal import wait_until

URL = "http://10.77.0.1:7780/"
TABLE = ("--web", "--title", "Friday night", "--turn-time", 60, "--answer-time", 20, "--think", 0)
_SHEET = """<body style="margin:0;height:100vh;background:#0b0910;display:flex;gap:22px;
align-items:center;justify-content:center"><style>img{{border:7px solid #3a3050;height:490px;
border-radius:26px}}img:last-child{{border-radius:10px;height:460px}}</style>{images}"""


def main():
    folder = Path(sys.argv[1]) if sys.argv[1:] else IMAGES
    os.environ.update(SEEDED)
    with (
        tempfile.TemporaryDirectory() as home,
        Lan(2) as lan,
        Evening(Path(home), lan) as evening,
        browsers(lan.on(2, "env")) as (browser,),
    ):
        bots = ("--bots", 2, "--level", "tests.web.meek_bot:Meek")
        evening.host(*TABLE, *bots, where=()).wait_for("screen:")
        screen = browser.screen(URL + "screen", 1280, 720)
        phones = [browser.phone(URL, 375, 740, device_scale_factor=2) for _phone in range(3)]
        shots = [phones[0].wait_for("Friday night").page.screenshot()]
        for phone, name in zip(phones, ("Ana", "Bo", "Cy"), strict=True):
            phone.join(name).wait_for("Seats")
        for phone in phones:
            phone.tap("Ready")

        def asked():
            return wait_until(lambda: next((p for p in phones if p.choices.count()), None))

        for _turn in range(4):
            (phone := asked()).choices.first.tap()
            phone.choices.first.wait_for(state="detached")
        shots.append((liar := asked()).page.screenshot())
        liar.choices.filter(has_text="Tax").tap()
        phones[phones.index(liar) - 1].choices.filter(has_text="Challenge").tap()
        shots.append(liar.wait_for("challenges you", "Challenge!").page.screenshot())
        shots.append(screen.wait_for("Challenge!").page.screenshot())

        sources = (f"data:image/png;base64,{base64.b64encode(shot).decode()}" for shot in shots)
        sheet = browser.screen("about:blank", 1720, 550).page
        sheet.set_content(_SHEET.format(images="".join(f'<img src="{s}">' for s in sources)))
        sheet.screenshot(path=folder / "phones.png")


if __name__ == "__main__":
    main()
