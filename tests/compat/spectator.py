"""`coup watch` with no screen, through the public API: it watches until the table closes."""

import asyncio
import os
from pathlib import Path

import click

from coup_protocol import Reason, net


@click.command()
@click.argument("address")
@click.option("--name", required=True)
def main(address, name):
    asyncio.run(watch(net.Address.parse(address), name))


async def watch(address, name):
    profile = net.Profile(name, net.Folder(Path(os.environ["COUP_HOME"])))
    session = await net.join(profile, address, watch=True, discovery=False)
    print("watching", flush=True)
    scene = await session.until(lambda scene: scene.ended)
    await session.leave()
    assert scene.problem.reason is Reason.TABLE_CLOSED, scene.problem
    print(f"{scene.game.report.winner} wins ({scene.game.report.verdict})")


if __name__ == "__main__":
    main()
