"""The two links, with each datagram that is on its way at this moment."""

from game.render import palette
from game.render.palette import Colour
from game.ui.match.toolkit import skin
from game.ui.match.toolkit.canvas import Box, HudCanvas
from tools.lab.arena import HEROES, NAMES
from tools.lab.datagram_log import LoggedDatagram, Payload
from tools.lab.session import LabSession
from tools.lab.window.payload_colours import datagram_colour
from tools.lab.window.widgets import paint_as_image

_END, _RELAY = 104, 150  # the widths of a client's box, and the relay's
_LANES = {True: 29, False: 63}  # by whether it leads to the relay
_COPY_PITCH = 68  # copies that leave together are drawn one behind the other
_LOST_FOR_S = 0.35  # on the wall's clock, as is the next
_TRAIL_S = 0.07


def draw_links(canvas: HudCanvas, box: Box, session: LabSession) -> None:
    alive = *(not it.node.dead for it in session.players), session.network.relay is not None
    canvas.card(
        box,
        paint_as_image,
        _paint_machines,
        alive,
        "worker" if session.settings.sync == "state" else "relay",
    )
    now, speed = session.now, session.settings.speed
    recent = session.log.arriving_after(now - _LOST_FOR_S * speed)
    recent = [it for it in recent if it.lost or it.arrives_at > now - _TRAIL_S * speed]
    recent.sort(key=lambda it: (it.payload is not Payload.CONTROL, not it.repeat))
    for datagram in recent:
        if datagram.payload is not Payload.CONTROL:
            _draw_trail(canvas, box, datagram, now, speed)
    for datagram in recent:
        _draw_datagram(canvas, box, datagram, now, speed)


def _place(box: Box, datagram: LoggedDatagram, at: float) -> tuple[float, float]:
    """One that is lost gets half-way."""
    left, top, width, _ = box
    flown = (at - datagram.sent_at) / max(datagram.arrives_at - datagram.sent_at, 1e-4)
    flown = min(max(flown, 0), 0.5 if datagram.lost else 1)
    near, far = _END + 26, (width - _RELAY) / 2 - 26
    flown = max(flown - datagram.copy * _COPY_PITCH / (far - near), 0)
    x = near + (far - near) * (flown if datagram.up else 1 - flown)
    return left + (width - x if datagram.player else x), top + _LANES[datagram.up]


def _draw_trail(
    canvas: HudCanvas, box: Box, datagram: LoggedDatagram, now: float, speed: float
) -> None:
    """The way that it has just come. At full speed a datagram crosses in a few drawn frames."""
    x, y = _place(box, datagram, now)
    tail, _ = _place(box, datagram, now - _TRAIL_S * speed)
    if tail != x:
        canvas.shade((min(x, tail), y - 1.5, abs(x - tail), 3), datagram_colour(datagram), 110)


def _draw_datagram(
    canvas: HudCanvas, box: Box, datagram: LoggedDatagram, now: float, speed: float
) -> None:
    (x, y), colour = _place(box, datagram, now), datagram_colour(datagram)
    minor = datagram.payload is Payload.CONTROL
    ends_at = (datagram.sent_at + datagram.arrives_at) / 2 if datagram.lost else datagram.arrives_at
    over_s = (now - ends_at) / speed
    if over_s < 0:
        if minor:
            canvas.disc(x, y, 8, palette.TEXT_DIM)
        else:
            label = _label(canvas, datagram)
            wide = canvas.measure(label, 13, True) + 14
            canvas.card((x - wide / 2, y - 11, wide, 22), _paint_datagram, label, colour)
    elif datagram.lost and over_s < _LOST_FOR_S:
        age, side = over_s / _LOST_FOR_S, 14 if minor else 24
        fallen = x - side / 2, y - side / 2 + 14 * age**2, side, side
        canvas.card(fallen, _paint_loss, alpha=1 - age**2)


def _label(canvas: HudCanvas, datagram: LoggedDatagram) -> str:
    numbers = datagram.numbers
    if not numbers:
        return canvas.tr(f"lab_payload.{datagram.payload}")
    mark = "#" * (datagram.payload is Payload.COMMANDS)
    return f"{mark}{numbers[0]}" + f"–{numbers[-1]}" * (len(numbers) > 1)


def _paint_datagram(card: HudCanvas, label: str, colour: Colour) -> None:
    card.plate(card.whole, colour, palette.mix(colour, skin.NIGHT, 0.72), 255)
    card.label(label, card.width / 2, card.height / 2, 13, palette.mix(colour, palette.WHITE, 0.5))


def _paint_loss(card: HudCanvas) -> None:
    card.centred(skin.tinted("cross", card.px(card.width), palette.DANGER), *[card.width / 2] * 2)


def _paint_machines(card: HudCanvas, alive: tuple[bool, ...], job: str) -> None:
    middle, y = card.width / 2, card.height / 2
    length = middle - _RELAY / 2 - _END
    for player, left in enumerate((_END, middle + _RELAY / 2)):
        for up, lane in _LANES.items():
            card.fill((left, lane - 12, length, 24), skin.NIGHT)
            arrow = "→" if up != bool(player) else "←"
            for place in range(1, 12, 2):
                card.label(arrow, left + length * place / 12, lane, 14, palette.PANEL_LIGHT)
        x = (card.width - _END) * player
        edge = palette.TEAM[player] if alive[player] else palette.DANGER
        card.plate((x, 8, _END, card.height - 16), edge, alpha=255)
        card.face(HEROES[player], player, x + 36, y, 52, grey=not alive[player])
        card.label(NAMES[player], x + 81, y, 26, edge)
    edge = palette.TRIM if alive[-1] else palette.DANGER
    card.plate((middle - _RELAY / 2, 8, _RELAY, card.height - 16), edge, alpha=255)
    card.label(card.tr("lab.relay"), middle, y - 11, 20, edge)
    card.label(card.tr(f"lab.{job}_job" if alive[-1] else "lab.killed"), middle, y + 15, 13)
