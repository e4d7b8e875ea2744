"""Draw the README's pictures from the app.

python -m tests.screenshots [FOLDER]
"""

import argparse
import asyncio
import os
import tempfile
from pathlib import Path

from tests.screenshots.scenes import PICTURES
from tests.screenshots.svg import Picture

IMAGES = Path(__file__).parents[2] / "docs" / "images"


async def draw(scene, title, home):
    async with scene(home) as pilot:
        with pilot.app._context():
            update = pilot.app.screen._compositor.render_full_update()
        rows = [[segment for strip in row for segment in strip] for row in update.strips]
    return str(Picture(rows, title))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", nargs="?", type=Path, default=IMAGES)
    folder = parser.parse_args().folder
    folder.mkdir(parents=True, exist_ok=True)
    os.environ.pop("NO_COLOR", None)
    os.environ.update(COUP_NO_DISCOVERY="1", COLORTERM="truecolor", LANGUAGE="en", TZ="UTC")
    for name, (scene, title) in PICTURES.items():
        with tempfile.TemporaryDirectory() as home:
            os.environ["COUP_HOME"] = home
            picture = asyncio.run(draw(scene, title, Path(home)))
        (path := folder / f"{name}.svg").write_text(picture, encoding="utf-8", newline="\n")
        print(f"{path}: {path.stat().st_size / 1000:.0f} kB")


if __name__ == "__main__":
    main()
