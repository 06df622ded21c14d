"""Keeps one recent snapshot for joiners, as opaque bytes, with the hash that the room agreed on."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from game.protocol.messages import HASH_TICKS, Keyframe, KeyframeOffer, KeyframeWanted
from server.desync.hash_votes import PATIENCE_TICKS, HashRound, majority
from server.session.roster import Member

EVERY_TICKS = 30 * HASH_TICKS  # a joiner fast-forwards at most this much: about a fifth of a second
NOTICE_TICKS = 2 * HASH_TICKS  # the request has this long to arrive


@dataclass(slots=True)
class _Request:
    seat: int
    tick: int
    offset: int = 0
    packed: bytes = b""
    agreed_hash: bytes = b""
    backers: frozenset[int] = frozenset()  # the seats that reported that hash


class Keyframes:
    def __init__(self) -> None:
        self.offer: KeyframeOffer | None = None
        self._kept: dict[int, bytes] = {}  # the offer's, and the one before for those still at it
        self._request: _Request | None = None
        self._backers: frozenset[int] = frozenset()  # of the offer
        self._turn = 0

    def packed(self, tick: int) -> bytes:
        return self._kept.get(tick, b"")

    def uncontested(self, seats: Iterable[int], tick: int) -> tuple[KeyframeOffer | None, bytes]:
        """The offer and its bytes, if it is from before `tick` and all these seats had its hash."""
        if self.offer and self.offer.tick < tick and self._backers.issuperset(seats):
            return self.offer, self._kept[self.offer.tick]
        return None, b""

    def after_frame(self, tick: int, log_size: int, playing: list[Member]) -> None:
        """Called on each multiple of HASH_TICKS. The players take turns, healthy links first."""
        if self._request and self._request.tick == tick:
            self._request.offset = log_size
        if (tick + NOTICE_TICKS) % EVERY_TICKS == 0 and playing:
            self._turn += 1
            candidates = [player for player in playing if not player.lagging] or playing
            asked = candidates[self._turn % len(candidates)]
            assert asked.seat is not None
            self._request = _Request(asked.seat, tick + NOTICE_TICKS)
            asked.tell(KeyframeWanted(self._request.tick))

    def upload(self, seat: int, keyframe: Keyframe) -> None:
        request = self._request
        if request and (request.seat, request.tick) == (seat, keyframe.tick):
            request.packed = keyframe.packed
            self._keep_if_whole(request)

    def review(self, rounds: Mapping[int, HashRound], tick: int, present: list[bool]) -> None:
        """Learn the requested tick's hash, once all have reported it or the rest are too late."""
        request = self._request
        if request is None or (wanted := rounds.get(request.tick)) is None:
            return
        if wanted.voters(present) == set(wanted.claims) or tick - wanted.tick >= PATIENCE_TICKS:
            agreed = wanted.ruled or majority(wanted.claims, len(wanted.claims))
            if agreed and wanted.claims.get(request.seat, agreed) == agreed:
                request.agreed_hash, request.backers = agreed, frozenset(wanted.seats_with(agreed))
                self._keep_if_whole(request)

    def _keep_if_whole(self, request: _Request) -> None:
        if request.packed and request.agreed_hash:
            self._kept = {self.offer.tick: self._kept[self.offer.tick]} if self.offer else {}
            self._kept[request.tick] = request.packed
            size = len(request.packed)
            self.offer = KeyframeOffer(request.tick, request.offset, size, request.agreed_hash)
            self._backers, self._request = request.backers, None
