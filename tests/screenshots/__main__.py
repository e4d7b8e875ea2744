"""Draw the README's pictures of terminals, from real games.

python -m tests.screenshots [--folder FOLDER] [NAME...]
"""

import argparse
import os
import tempfile
from pathlib import Path

from tests.screenshots import in_process, terminals
from tests.screenshots.svg import Picture

IMAGES = Path(__file__).parents[2] / "docs" / "images"
PICTURES = {
    "solo": (in_process.solo, "A turn against three bots"),
    "table": (in_process.table, "A game of six in a large terminal"),
    "internet": (terminals.internet, "A lobby with its invite, and each guest's route"),
    "ssh": (terminals.ssh, "An SSH guest's exchange"),
    "results": (in_process.results, "The results, with every bluff marked"),
}


def draw(name, home):
    scene, title = PICTURES[name]
    return str(Picture(scene(home), title))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", metavar="NAME", default=PICTURES)
    parser.add_argument("--folder", type=Path, default=IMAGES)
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    os.environ.pop("NO_COLOR", None)
    os.environ.update(COUP_NO_DISCOVERY="1", COUP_NO_INTERNET="1")
    os.environ.update(COLORTERM="truecolor", LANGUAGE="en", LC_ALL="C.UTF-8", TZ="UTC")
    for name in arguments.names:
        with tempfile.TemporaryDirectory() as home:
            os.environ["COUP_HOME"] = home
            picture = draw(name, Path(home))
        path = arguments.folder / f"{name}.svg"
        path.write_text(picture, encoding="utf-8", newline="\n")
        print(f"{path}: {path.stat().st_size / 1000:.0f} kB")


if __name__ == "__main__":
    main()
