"""Keyframes: a recent snapshot for a joiner to start from, so that it need not run from tick 0.

The relay runs no logic, so it asks a player for the snapshot. It keeps the bytes unopened, with the
hash that the room agreed on for that tick, and the joiner checks one against the other.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from game.protocol.messages import HASH_TICKS, Keyframe, KeyframeOffer, KeyframeWanted
from server.desync.hash_votes import ROUND_OPEN_TICKS, HashRound, HashVotes, majority, voters
from server.log.frame_log import FrameLog
from server.session.roster import Member

EVERY_TICKS = 30 * HASH_TICKS  # a joiner fast-forwards about this much at most
NOTICE_TICKS = 2 * HASH_TICKS  # the request has this long to arrive


@dataclass(slots=True)
class _Request:
    seat: int
    tick: int
    offset: int = 0
    packed: bytes = b""
    agreed_hash: bytes = b""
    agreeing: frozenset[int] = frozenset()  # the seats that reported that hash


class Keyframes:
    """One match's keyframe on offer, and the request for the next."""

    def __init__(self) -> None:
        self.offer: KeyframeOffer | None = None
        self._kept: dict[int, bytes] = {}  # the offer's, and the one before for downloads under way
        self._request: _Request | None = None
        self._agreeing: frozenset[int] = frozenset()  # of the offer
        self._requests_made = 0

    @property
    def newest(self) -> tuple[KeyframeOffer, bytes] | None:
        return (self.offer, self._kept[self.offer.tick]) if self.offer else None

    def restore(self, offer: KeyframeOffer, packed: bytes) -> None:
        self.offer, self._kept = offer, {offer.tick: packed}

    def packed(self, tick: int) -> bytes:
        return self._kept.get(tick, b"")

    def uncontested(self, seats: Iterable[int], tick: int) -> tuple[KeyframeOffer | None, bytes]:
        """The offer and its bytes, if it is from before `tick` and all these seats had its hash."""
        if self.offer and self.offer.tick < tick and self._agreeing.issuperset(seats):
            return self.offer, self._kept[self.offer.tick]
        return None, b""

    def each_second(self, frames: FrameLog, votes: HashVotes, playing: list[Member]) -> None:
        """The players take turns to upload, those with healthy links first."""
        if self._request and (hash_round := votes.rounds.get(self._request.tick)):
            self._learn_hash(self._request, hash_round, frames)
        if (frames.tick + NOTICE_TICKS) % EVERY_TICKS == 0 and playing:
            self._requests_made += 1
            candidates = [player for player in playing if not player.lagging] or playing
            asked = candidates[self._requests_made % len(candidates)]
            assert asked.seat is not None
            self._request = _Request(asked.seat, frames.tick + NOTICE_TICKS)
            asked.send(KeyframeWanted(self._request.tick))

    def on_upload(self, seat: int, keyframe: Keyframe) -> None:
        request = self._request
        if request and (request.seat, request.tick) == (seat, keyframe.tick):
            request.packed = keyframe.packed
            self._keep_if_whole(request)

    def _learn_hash(self, request: _Request, hash_round: HashRound, frames: FrameLog) -> None:
        """Once all have voted on the requested tick, or the rest are too late."""
        votes, late = hash_round.votes, frames.tick - hash_round.tick >= ROUND_OPEN_TICKS
        if late or voters(votes, frames.present) == set(votes):
            agreed = hash_round.ruled or majority(votes, len(votes))
            if agreed and votes.get(request.seat, agreed) == agreed:
                request.offset, request.agreed_hash = hash_round.offset, agreed
                request.agreeing = frozenset(hash_round.seats_with(agreed))
                self._keep_if_whole(request)

    def _keep_if_whole(self, request: _Request) -> None:
        if request.packed and request.agreed_hash:
            self._kept = {self.offer.tick: self._kept[self.offer.tick]} if self.offer else {}
            self._kept[request.tick] = request.packed
            size = len(request.packed)
            self.offer = KeyframeOffer(request.tick, request.offset, size, request.agreed_hash)
            self._agreeing, self._request = request.agreeing, None
