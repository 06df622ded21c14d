"""Where each part of the lab's window is, in the HUD's units."""

from game.ui.match.toolkit.canvas import Box

GAP = 8
_HEADER, _LESSON, _LINKS, _SEQUENCE, _CONTROLS = 46, 132, 92, 112, 156


class LabLayout:
    """Rows from the top, and three columns: A, the relay, B. The pictures take what is left."""

    def __init__(self, width: float, height: float) -> None:
        inner, self._column = width - 2 * GAP, (width - 4 * GAP) / 3
        self.header: Box = GAP, 0, inner, _HEADER
        self.lesson: Box = GAP, _HEADER, inner, _LESSON
        controls_top = height - GAP - _CONTROLS
        self.controls = self._columns(controls_top, _CONTROLS)
        self.sequence: Box = GAP, controls_top - GAP - _SEQUENCE, inner, _SEQUENCE
        self.links: Box = GAP, self.sequence[1] - _LINKS, inner, _LINKS
        pictures_top = _HEADER + _LESSON + GAP
        self.pictures = self._columns(pictures_top, self.links[1] - pictures_top)

    def _columns(self, top: float, height: float) -> list[Box]:
        return [(GAP + n * (self._column + GAP), top, self._column, height) for n in range(3)]
