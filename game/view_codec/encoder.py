"""Encodes one team's views, tick after tick. The bytes are shared by everyone on that team."""

import zlib

import msgspec

from game.logic.model.scene import Scene
from game.logic.rules import Rules


class ViewEncoder:
    """An update depends only on its view and the two before, so a new encoder can take over."""

    def __init__(self, rules: Rules, team: int | None) -> None:
        self._tick: int | None = None
        self._packed = b""

    def encode(self, view: Scene) -> bytes:
        """The delta from the tick before, or a full view if that tick was not the last encoded."""
        follows, baseline = self._tick == view.tick - 1, self._packed
        self._tick, self._packed = view.tick, msgspec.msgpack.encode(view)
        if not follows:
            return self.full_view()
        deflater = zlib.compressobj(zdict=baseline)
        return b"\0" + deflater.compress(self._packed) + deflater.flush()

    def full_view(self) -> bytes:
        """The view last encoded, with no baseline. The next delta follows on from it."""
        return b"\1" + zlib.compress(self._packed)
