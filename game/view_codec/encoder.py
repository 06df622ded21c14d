"""Encodes one team's views, tick after tick. The bytes are shared by everyone on that team."""

from game.logic.model.scene import Scene
from game.logic.rules import Rules
from game.view_codec.huffman import CodeBook, trained_code
from game.view_codec.update import Baseline, shared_coder


class ViewEncoder:
    """An update depends only on its view and the two before, so a new encoder can take over."""

    def __init__(self, rules: Rules, team: int | None, codes: CodeBook = trained_code) -> None:
        self._coder = shared_coder(rules, team, codes)
        self._baseline: Baseline | None = None

    def encode(self, view: Scene) -> bytes:
        """The delta from the tick before, or a full view if that tick was not the last encoded."""
        if self._baseline and self._baseline.view.tick == view.tick - 1:
            update, self._baseline = self._coder.write_delta(self._baseline, view)
        else:
            update, self._baseline = self._coder.write_full(view, None)
        return update

    def full_view(self) -> bytes:
        """The view last encoded, with no baseline. The next delta follows on from it."""
        assert self._baseline is not None
        return self._coder.write_full(self._baseline.view, self._baseline.moving)[0]
