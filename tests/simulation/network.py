"""A network in virtual time: TCP's order, with delays, cuts and partitions from a seed."""

import heapq
from collections import deque
from itertools import count

from coup_protocol.wire.places import is_endpoint


class Clock:
    def __init__(self):
        self.now = 1000.0
        self._agenda = []
        self._order = count()

    def after(self, delay, action, *arguments):
        heapq.heappush(self._agenda, (self.now + delay, next(self._order), action, arguments))

    def run_until(self, condition, seconds):
        """Returns whether the condition came true in time."""
        end = self.now + seconds
        while not condition():
            if not self._agenda or self._agenda[0][0] > end:
                self.now = end
                return False
            self.now, _, action, arguments = heapq.heappop(self._agenda)
            action(*arguments)
        return True


class End:
    """One end of a connection. It belongs to one run of a process, and dies with it."""

    def __init__(self, process, link):
        self.process, self.node, self.link = process, process.node, link
        self.other = None
        self.address = process.address  # Packets to an address that it has lost go nowhere.
        self.closed = False
        self.on_the_way = deque()  # to this end; None is the other side's closing

    @property
    def is_alive(self):
        return not self.closed and self.process.node is self.node


class Network:
    def __init__(self, clock, random):
        self.clock, self.random = clock, random
        self.processes = {}  # by address
        self.longest_delay = 0.02
        self.lags = {}  # more delay, between a pair of processes
        self.firewalled = set()  # processes that no call gets through to
        self.second_addresses = set()  # at which a process answers as well as at its own
        self.side = {}  # processes reach each other if they are on the same side
        self._ends, self._apart = [], set()

    def reaches(self, one, other):
        is_apart = self._apart and frozenset((one, other)) in self._apart
        return not is_apart and self.side.get(one, 0) == self.side.get(other, 0)

    def keep_apart(self, one, other):
        """These two cannot reach each other, though both reach all the rest."""
        self._apart.add(frozenset((one, other)))

    def split(self, processes):
        """Put these on a side of their own. What is sent across waits, as TCP's does."""
        side = max(self.side.values(), default=0) + 1
        self.side.update(dict.fromkeys(processes, side))

    def mend(self, processes=None):
        for process in list(self.side) if processes is None else processes:
            self.side.pop(process, None)
        self.deliver_what_waits()

    def move(self, process):
        """Give it a new address. Its connections fall silent, and neither end is told."""
        process.address = f"10.0.1.{len(self.processes)}"
        self.processes[process.address] = process

    def announced_to(self, process):
        """Those whom multicast DNS would show it, and who would answer its greeting."""
        found = (each for each in dict.fromkeys(self.processes.values()) if each.is_announced)
        return [each for each in found if self._can_call(process, each, each.address)]

    def _can_call(self, caller, callee, address):
        if is_endpoint(address):  # Through the relay, which no firewall or new address stops.
            is_online = callee.is_up and callee.node.online and not callee.is_asleep
            return is_online and self.reaches(caller, callee)
        if caller.is_invited or callee.is_invited:
            return False
        is_there = address in (callee.address, *self.second_addresses) and not callee.is_asleep
        return is_there and callee not in self.firewalled and self.reaches(caller, callee)

    def deliver_what_waits(self):
        self._ends = [end for end in self._ends if end.is_alive]
        for end in self._ends:
            for _ in end.on_the_way:
                self.clock.after(self._delay(), self._deliver, end)

    def reset(self, process, to=None):
        """Break the process's connections, or those to one other, losing what is on the way."""
        for end in list(process.ends.values()):
            if to and not (end.other and end.other.process is to):
                continue
            for side in (end, end.other) if end.other else ():
                side.on_the_way.clear()
                self._post(side, None)

    def dial(self, process, dial):
        end = process.ends[dial.link] = End(process, dial.link)
        self.clock.after(self._delay(), self._connect, end, dial)

    def send(self, end, data):
        if end.other:
            self._post(end.other, data)

    def close(self, end, losing=False):
        end.closed = True
        if end.other:
            if losing:
                for _ in range(self.random.randint(0, len(end.other.on_the_way))):
                    end.other.on_the_way.pop()
            self._post(end.other, None)

    def _connect(self, end, dial, retry=1.0):
        caller, callee = end.process, self.processes.get(dial.address)
        origin = caller.endpoint if is_endpoint(dial.address) else caller.address
        if is_endpoint(dial.address):
            assert caller.is_invited or caller.node_state.endpoints.is_online
            callee = next((p for p in self.processes.values() if p.endpoint == dial.address), None)
        if not end.is_alive:
            return
        if caller.is_asleep or (callee and not self._can_call(caller, callee, dial.address)):
            self.clock.after(retry, self._connect, end, dial, 2 * retry)
            return
        if not (callee and callee.is_up):
            end.node.closed(caller.now, end.link)
            caller.work()
            return
        certificate = callee.name.encode()
        link = callee.node.accepted(callee.now, origin, certificate)
        far = callee.ends[link] = End(callee, link)
        end.other, far.other, end.address = far, end, caller.address
        self._ends += [end, far]
        end.node.connected(caller.now, end.link, dial.address, certificate)
        caller.work()

    def _post(self, end, data):
        if end.is_alive:
            end.on_the_way.append(data)
            lag = self.lags.get(frozenset((end.process, end.other.process)), 0) if self.lags else 0
            self.clock.after(self._delay() + lag, self._deliver, end)

    def _deliver(self, end):
        if not (end.is_alive and end.on_the_way and self.reaches(end.process, end.other.process)):
            return
        if end.process.is_asleep or any(e.address != e.process.address for e in (end, end.other)):
            return
        data = end.on_the_way.popleft()
        if data is None:
            end.closed = True
            end.node.closed(end.process.now, end.link)
        elif not end.node.received(end.process.now, end.link, data):
            return
        end.process.work()

    def _delay(self):
        return self.random.uniform(0.0005, self.longest_delay)
