"""The dishonest machines of a table, acting as one. They run real nodes, and bend their wires."""

from functools import lru_cache
from math import inf
from random import Random

from coup_protocol.core.judge.referee import Referee
from coup_protocol.core.judge.rulings import is_majority
from coup_protocol.log.signed import Signed, message_of, sign
from coup_protocol.wire import extensions, frames, limits
from coup_protocol.wire import messages as m
from coup_protocol.wire.codec import Framer, decode, encode, framed
from coup_protocol.wire.problems import ProtocolError
from tests.simulation.stories import key_of
from tests.support.patching import patch

SIGNED = m.AnyMessage | m.Vote | m.Witness | m.Complaint


class Coalition:
    def __init__(self, world, random):
        self.world, self.random = world, random
        self.members = []
        self.absent = []  # honest machines that have really gone
        self.collected = {}  # everything signed that has reached a member, by its bytes
        self._unsent, self._unheard = [], []

    @classmethod
    def of(cls, *members):
        coalition = cls(members[0].world, Random(0))
        for member in members:
            coalition.enlist(member)
        return coalition

    def enlist(self, process):
        process.is_honest = False
        self.members.append(process)
        node, links = process.node, process.node_state.links
        send, read = links.send_bytes, node._read_frame

        def send_bytes(link, data):
            if link.established and len(data) > 4 and self._unsent:
                bodies = Framer(limits.MAX_FRAME).feed(data)
                kept = [b for b in bodies if not self._stops(self._unsent, link.key, _frame(b))]
                data = b"".join(map(framed, kept))
            if data:
                send(link, data)

        def read_frame(link, frame, arrived):
            self.collected.update((each.raw, each) for each in signed_in(frame))
            return self._stops(self._unheard, link.key, frame) or read(link, frame, arrived)

        patch(links, "send_bytes", send_bytes)
        patch(node, "_read_frame", read_frame)
        process.send_past_the_filter = send

    @property
    def up(self):
        return [member for member in self.members if member.is_up]

    @property
    def playing(self):
        return [member for member in self.up if member.game and member.game.counts_me]

    @property
    def host(self):
        return next((member for member in self.up if member.node.is_hosting), None)

    @property
    def honest(self):
        return [process for process in self.world.up if process.is_honest]

    def some_honest(self):
        """Most often one, but any number."""
        honest = self.honest
        count = 1 if self.random.random() < 0.6 else self.random.randint(1, max(1, len(honest)))
        return self.random.sample(honest, min(count, len(honest)))

    def signed(self, kind):
        return [each for each in self.collected.values() if isinstance(each.message, kind)]

    def lose_an_honest_machine(self, victim):
        """It crashes or leaves, if the honest ones that stay are a majority. Returns whether."""
        if not (victim and victim.is_honest and victim.game and victim.game.counts_me):
            return False
        staying = [key_of(process) for process in self.honest if process is not victim]
        if can_go := is_majority(staying, victim.game.referee.roster.original_machines):
            self.random.choice((victim.crash, victim.leave))()
            self.absent.append(victim)
        return can_go

    # The wires

    def withhold(self, victims, kinds=object, seconds=inf):
        """Send these machines no frames of these kinds. Heartbeats still go."""
        keys = set(map(key_of, victims))
        self._add(self._unsent, lambda key, f: key in keys and isinstance(f, kinds), seconds)

    def ignore(self, unheard, seconds=inf):
        """Collect, but do not act on, the frames for which `unheard(sender, frame)` holds."""
        self._add(self._unheard, unheard, seconds)

    def swallow_answers(self, victims, seconds=inf):
        """Whoever passes them on."""
        keys = set(map(key_of, victims))

        def is_theirs(sender, frame):
            sent = signed_in(frame) if isinstance(frame, frames.Submit) else ()
            return any(each.author in keys and type(each.message) is m.Answer for each in sent)

        self.ignore(is_theirs, seconds)

    def cut_off(self, victims, seconds=inf):
        keys = set(map(key_of, victims))
        self.withhold(victims, seconds=seconds)
        self.ignore(lambda sender, frame: sender in keys, seconds)
        for member in self.up:
            self.hang_up(member, victims)

    def send(self, member, victim, *some_frames):
        links = [x for x in member.node_state.links if x.established and x.key == key_of(victim)]
        links.sort(key=lambda link: link.dialled)
        for frame in some_frames if links else ():
            if extensions.allows(links[0].extensions, frame):
                member.send_past_the_filter(links[0], framed(encode(frame)))
        member.work()

    def hang_up(self, member, victims):
        keys = set(map(key_of, victims))
        for link in member.node_state.links:
            if link.key in keys and link.established:
                member.node_state.links.close(link)
        member.work()

    def repeat(self, action, seconds, every=0.5):
        """Until the time is over, or the action returns True."""
        end = self.world.now + seconds

        def again():
            if self.world.now < end and self.up and not action():
                self.world.clock.after(every, again)

        again()

    # Signatures

    def witnessed_gone(self, referee, victim):
        """With the members' own statements, and all the others' that it has for this grace."""
        wanted = m.Witness(referee.start.game, victim, referee.roster.mark_heads[victim])
        counted = [each for each in self.members if key_of(each) in referee.roster.machines]
        own = [sign(member.node_state.key, wanted) for member in counted]
        theirs = [
            each.raw
            for each in self.signed(m.Witness)
            if each.message == wanted and each.author in referee.roster.machines
        ]
        return m.WitnessedGone(wanted.game, victim, tuple(dict.fromkeys(own + theirs)))

    def hand_over(self, member, referee, term, alone=False):
        """To this member, with the members' own votes and all that it has kept for that term."""
        vote = m.Vote(referee.start.table, term, key_of(member), referee.position, alone)
        votes = {
            each.author: each.raw
            for each in self.signed(m.Vote)
            if (each.message.term, each.message.candidate) == (term, vote.candidate) and not alone
        }
        votes |= {key_of(each): sign(each.node_state.key, vote) for each in self.members}
        counted = tuple(raw for key, raw in votes.items() if key in referee.roster.machines)
        return m.HandOver(referee.start.game, term, counted)

    def _add(self, rules, rule, seconds):
        rules.append((rule, self.world.now + seconds))

    def _stops(self, rules, key, frame):
        rules[:] = [(rule, until) for rule, until in rules if self.world.now < until]
        return any(rule(key, frame) for rule, _ in rules)


class Branch:
    """A log of a member's own making, which begins as another does."""

    def __init__(self, member, entries):
        self.member, self.referee = member, Referee.from_entries(entries)
        self.frames = []

    def add(self, message, signer=None, *, even_if_false=False):
        """Returns whether the referee took it."""
        key, chain = self.member.node_state.key, self.referee.chain
        is_raw = isinstance(message, bytes)
        raw = message if is_raw else sign((signer or self.member).node_state.key, message)
        frame = frames.Entry(self.referee.start.game, len(chain), chain.sign_entry(key, raw))
        try:
            self.referee.append(frame.entry)
        except ProtocolError:
            self.frames += [frame] * even_if_false
            return False
        self.frames.append(frame)
        return True


@lru_cache(maxsize=256)
def _frame(body):
    return decode(body, extensions.AnyFrame)


def signed_in(frame):
    match frame:
        case frames.Submit(raw) | frames.Ballot(vote=raw) | extensions.Testify(raw):
            found = [raw]
        case frames.Entry(entry=entry):
            found = [message_of(entry)]
        case extensions.Status(complaints=found):
            pass
        case _:
            found = []
    return [each for each in map(_read, found) if each]


@lru_cache(maxsize=1024)
def _read(raw):
    try:
        return Signed.read(raw, SIGNED)
    except ProtocolError:
        return None
