"""A cheat that gives its input late, and copies what it has seen of a rival's by then.

Copying stands for any use of that knowledge, such as dodging a spell on the tick that it is cast.
"""

import random
from typing import NamedTuple

from game.client.link_model import PROFILES
from game.client.sync.turn_based import TurnBasedClient
from game.logic.model.commands import Command, CommandKind
from game.protocol import wire
from game.protocol.limits import SyncScheme
from game.protocol.log import LogReader
from game.protocol.turns.turn import Turn
from game.protocol.turns.turn_messages import TurnMessage
from game.version import TICK_S
from tools.simnet.network import ClientNode, VirtualNetwork
from tools.simnet.traffic import seat_all

PATIENCE_S = 1.0  # then it goes by the newest input that it has, well before any time-out


class Gain(NamedTuple):
    copied_percent: float  # of the rival's commands, answered exactly `reaction` turns later
    tick_hz: float
    depth: int  # an honest player answers that many turns later


class Cheat(TurnBasedClient):
    """Holds back its first note for each turn T until it has the rival's input for T - reaction."""

    rival: int
    reaction: int
    spied: dict[int, bytes]  # the rival's inputs, by turn
    gave_at = now = 0.0

    def notes(self, now: float) -> bytes | None:
        self.now = now
        return super().notes(now)

    def spy(self, note: TurnMessage) -> None:
        if (turn := self.witness.turns.get(note.slot)) and self.rival in turn.inputs:
            self.spied[turn.number] = turn.inputs[self.rival]

    def _note_for(self, turn: Turn) -> TurnMessage | None:
        if turn.number not in self._given:
            wanted = turn.number - self.reaction
            known = wanted in self.spied or wanted <= self.witness.closed_tick
            if not known and self.now - self.gave_at < PATIENCE_S:
                return None
            self.gave_at = self.now
        return super()._note_for(turn)

    def _next_commands(self, turn: int) -> list[bytes]:
        known = [number for number in self.spied if number <= turn - self.reaction]
        return wire.unpack_commands(self.spied[max(known)], 0) if known else []


def corrupt(node: ClientNode, rival: int, reaction: int) -> None:
    """Turn a client that is playing into a cheat."""
    feed = node.client.connection.feed
    assert feed
    feed.__class__ = Cheat
    assert isinstance(feed, Cheat)
    feed.rival, feed.reaction, feed.spied = rival, reaction, {}
    read = feed.witness.read

    def read_and_spy(note: TurnMessage) -> None:
        read(note)
        feed.spy(note)

    feed.witness.read = read_and_spy  # type: ignore[method-assign]


def measure(sync: SyncScheme, profile: str, reaction: int, seconds: float, seed: int = 1) -> Gain:
    """The cheat is on `lan`. Its rival is on `profile`, and gives a new command in every turn."""
    network, chance = VirtualNetwork(seed), random.Random(seed)
    rival, cheat = seat_all(network, [PROFILES[profile], PROFILES["lan"]], sync=sync)
    rival.runs_logic = cheat.runs_logic = False
    assert rival.client.match and cheat.client.match
    seat, own_seat, feed = (
        rival.client.match.seat,
        cheat.client.match.seat,
        rival.client.connection.feed,
    )
    assert seat is not None and own_seat is not None and isinstance(feed, TurnBasedClient)

    def click() -> None:
        rival.client.issue(
            Command(CommandKind.MOVE, chance.randrange(128_000), chance.randrange(128_000))
        )
        network.at(network.now + TICK_S / 4, click)

    click()
    corrupt(cheat, seat, reaction)
    network.run(3)
    first = feed.newest_tick
    network.run(seconds)
    reader, log = LogReader(), feed.log
    frames = [dict(f) for f in iter(lambda: reader.read(log.data, log.whole_until(0)), None)]
    copied = [
        frames[tick].get(own_seat) == command
        for tick in range(first, len(frames))
        if (command := frames[tick - reaction].get(seat))
    ]
    tick_hz = (feed.newest_tick - first) / seconds
    return Gain(round(100 * sum(copied) / len(copied)), round(tick_hz, 1), len(feed.witness.turns))
