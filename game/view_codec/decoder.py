"""Decodes updates, which are untrusted, into the views that were encoded."""

from game.logic.model.scene import Scene
from game.logic.rules import Rules
from game.view_codec.bits import MalformedUpdate as MalformedUpdate
from game.view_codec.huffman import trained_code
from game.view_codec.update import Baseline, shared_coder

MAX_UPDATE_BYTES = 64 << 10  # a full view takes about one kilobyte


class ViewDecoder:
    """Give it a full view, and then the update of each later tick, once and in order."""

    def __init__(self, rules: Rules, team: int | None) -> None:
        self._coder = shared_coder(rules, team, trained_code)
        self._baseline: Baseline | None = None

    def decode(self, update: bytes) -> Scene:
        """Raises `MalformedUpdate`. A full view is accepted at any point."""
        if len(update) > MAX_UPDATE_BYTES:
            raise MalformedUpdate("too many bytes")
        self._baseline = self._coder.read(self._baseline, update)
        return self._baseline.view
