"""The referee's headless run of a match."""

from collections import Counter

from game.logic.rules import Rules
from game.logic.state.snapshot import world_hash
from game.logic.tick import step
from game.match_setup import first_world, load_snapshot
from game.protocol.log import Header, LogReader
from game.protocol.messages import Finished, KeyframeOffer


class RefereeSimulation:
    """Steps a world through a log, and counts each seat's illegal commands."""

    def __init__(self, header: Header, rules: Rules, log: bytes) -> None:
        self.log = bytearray(log)
        self.world = first_world(header, rules)
        self.commands: Counter[int] = Counter()  # by seat
        self.illegal: Counter[int] = Counter()
        self._reader = LogReader()

    @property
    def tick(self) -> int:
        """Of the last frame read. The world's own stops at the end of the match."""
        return self._reader.tick

    @property
    def just_won(self) -> bool:
        return self.world.winner is not None and self.world.tick == self.tick

    def skip_to(self, offer: KeyframeOffer, packed: bytes) -> None:
        """A keyframe that does not match its hash is ignored, which only costs time."""
        world = load_snapshot(packed, offer.agreed_hash, self.world.rules)
        if world is not None and world.tick == offer.tick:
            self.world, self._reader = world, LogReader(offer.offset, offer.tick)

    def run_frame(self) -> bool:
        """False at the end of the log."""
        frame = self._reader.read(self.log, len(self.log))
        if frame is not None and self.world.winner is None:
            step(self.world, frame)
            self.commands.update(seat for seat, content in frame if isinstance(content, bytes))
            self.illegal.update(self.world.refused)
        return frame is not None

    def hash_and_result(self) -> tuple[bytes, Finished | None]:
        """The state's hash, and the result if there is one."""
        world, own_hash = self.world, world_hash(self.world)
        over = world.winner is not None
        return own_hash, Finished(world.tick, own_hash, world.winner or 0) if over else None
