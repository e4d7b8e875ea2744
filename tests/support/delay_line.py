"""Delays and loses what is routed into a tun device, for kernels that have no netem.

    python -m tests.support.delay_line DEVICE DELAY JITTER LOSS

A packet takes DELAY ± JITTER seconds, spread evenly. As in a real queue, it never overtakes
another between the same two addresses.
"""

import fcntl
import heapq
import itertools
import os
import random
import select
import struct
import sys
import time

TUNSETIFF, IFF_TUN, IFF_NO_PI = 0x400454CA, 0x0001, 0x1000


def addresses(packet):
    return packet[12:20] if packet[0] >> 4 == 4 else packet[8:40]


def carry(tun, delay, jitter, loss):
    under_way, last_due, order = [], {}, itertools.count()
    while True:
        while under_way and under_way[0][0] <= time.monotonic():
            os.write(tun, heapq.heappop(under_way)[2])
        patience = max(0, under_way[0][0] - time.monotonic()) if under_way else None
        if select.select([tun], [], [], patience)[0]:
            packet = os.read(tun, 65536)
            if random.random() >= loss:
                due = time.monotonic() + delay + random.uniform(-jitter, jitter)
                way = addresses(packet)
                last_due[way] = max(due, last_due.get(way, 0))
                heapq.heappush(under_way, (last_due[way], next(order), packet))


def main(device, *figures):
    tun = os.open("/dev/net/tun", os.O_RDWR)
    fcntl.ioctl(tun, TUNSETIFF, struct.pack("16sH22x", device.encode(), IFF_TUN | IFF_NO_PI))
    os.nice(-10)  # Or a busy machine would add a delay of its own.
    print("ready", flush=True)
    carry(tun, *map(float, figures))


if __name__ == "__main__":
    main(*sys.argv[1:])
