"""The state hash, with a light that says whether the other players have the same."""

from game.client.match_trace import Agreement
from game.render import palette
from game.ui.match.toolkit.canvas import HudCanvas

AGREEMENT_COLOURS = {
    Agreement.UNKNOWN: palette.TEXT_DIM,
    Agreement.AGREED: palette.GOOD,
    Agreement.OTHERS_DIFFER: palette.WARNING,
    Agreement.DIFFERS: palette.DANGER,
}


def paint_hash(
    card: HudCanvas, x: float, y: float, tick: int, state_hash: bytes, agreement: Agreement
) -> None:
    """One line, from its left end. Four of the hash's sixteen bytes are enough to tell it by."""
    colour = AGREEMENT_COLOURS[agreement]
    card.disc(x + 9, y, 18, colour, 70)
    card.disc(x + 9, y, 11, colour)
    if state_hash:
        x += 24 + card.text(state_hash[:4].hex(), x + 24, y, 15, colour, bold=True)
        card.text(card.tr("inspector.hash_at", tick=tick), x + 8, y, 14, palette.TEXT_DIM)
