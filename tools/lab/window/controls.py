"""The controls under the pictures: each player's link and client, the room, and the clock."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any, get_args

from game.presentation.prediction.modes import PredictMode
from game.protocol.limits import SyncScheme
from game.render import palette
from game.ui.match.toolkit.canvas import Box, HudCanvas
from tools.lab.arena import NAMES
from tools.lab.course import Course
from tools.lab.session import Fault
from tools.lab.settings import BUFFERS_TICKS, LAG_COMPENSATIONS_MS, SPEEDS
from tools.lab.window.widgets import LabButton, LabSlider, LabWidget, in_a_row

_PAD, _LABELS, _ROW, _PITCH = 10, 88, 30, 36
_FAULT_INK = (255, 168, 160)
# A field of `Conditions`, its most, its step, and how it reads.
_SLIDERS = (
    ("delay_ms", 300, 10, "{:g} ms"),
    ("jitter_ms", 150, 5, "± {:g} ms"),
    ("loss_percent", 50, 1, "{:g}%"),
)
PLAYER_ROWS = "link", "prediction", "buffer", "faults"
ROOM_ROWS = "scheme", "lag_compensation", "time", "faults"


def paint_controls_panel(card: HudCanvas, rows: tuple[str, ...], team: int | None) -> None:
    card.plate(card.whole, palette.BORDER if team is None else palette.TEAM_DARK[team])
    for index, row in enumerate(rows):
        words = card.tr(f"lab_row.{row}", name="" if team is None else NAMES[team])
        ink = palette.TEXT_DIM if team is None else palette.TEAM_LIGHT[team]
        card.text(words, _PAD, 9 + index * _PITCH + _ROW / 2, 14, ink, width=_LABELS - 4)


def player_controls(canvas: HudCanvas, box: Box, course: Course, index: int) -> Iterator[LabWidget]:
    session, tr, name = course.session, canvas.tr, NAMES[index]
    own, player = session.settings.players[index], session.players[index]

    def change(**changes: Any) -> None:
        course.change(course.session.settings.with_player(index, **changes))

    def set_link(field: str, most: int, step: int, share: float) -> None:
        link = course.session.settings.players[index].link
        changes: dict[str, Any] = {field: round(share * most / step) * step}
        change(link=replace(link, **changes))

    def choice(field: str, value: object, label: str, tip: str) -> LabButton:
        chosen, action = getattr(own, field) == value, partial(change, **{field: value})
        return LabButton(f"{name} {field} {value}", label, action, chosen, tip)

    def switch(field: str) -> LabButton:
        on, label = getattr(own, field), tr(f"lab_control.{field}")
        action = partial(change, **{field: not on})
        return LabButton(f"{name} {field}", label, action, on, tr(f"lab_tip.{field}"))

    x, y, width, _ = _row(box, 0)
    for place, (field, most, step, form) in enumerate(_SLIDERS):
        value, slot = getattr(own.link, field), (width + 12) / len(_SLIDERS)
        yield LabSlider(
            f"{name} {field}",
            tr(f"lab_control.{field}"),
            form.format(value),
            min(value / most, 1),
            partial(set_link, field, most, step),
            tr(f"lab_tip.{field}"),
            (x + place * slot, y, slot - 12, _ROW),
        )
    modes, in_use = [], own.predict.in_use(has_world=session.settings.sync != "state")
    for mode in PredictMode:
        button = choice("predict", mode, mode.value, tr(f"hud_predict.{mode}"))
        if mode.needs_world and session.settings.sync == "state":
            button = button._replace(action=None, tip=tr("lab_tip.needs_world"))
        modes.append(button._replace(lit=mode is in_use))
    yield from in_a_row(canvas, _row(box, 1), modes)
    buffers = [
        choice("buffer_ticks", None, tr("lab_control.adaptive"), tr("lab_tip.adaptive"))
        if ticks is None
        else choice("buffer_ticks", ticks, f"{ticks:g}", tr("lab_tip.fixed", ticks=ticks))
        for ticks in BUFFERS_TICKS
    ]
    buffers += switch("interpolation"), switch("repeats")
    yield from in_a_row(canvas, _row(box, 2), buffers)
    alive = not player.node.dead
    faults = [
        _fault(canvas, course, fault, possible, index)
        for fault, possible in (
            (Fault.BURST, alive),
            (Fault.KILL, alive),
            (Fault.CORRUPT, player.can_corrupt),
        )
    ]
    yield from in_a_row(
        canvas, _row(box, 3), [*faults, switch("map_hack")._replace(ink=_FAULT_INK)]
    )


def room_controls(canvas: HudCanvas, box: Box, course: Course) -> Iterator[LabWidget]:
    session, settings, tr = course.session, course.session.settings, canvas.tr

    def choice(field: str, value: object, label: str, tip: str) -> LabButton:
        changes: dict[str, Any] = {field: value}
        action = partial(course.change, replace(settings, **changes))
        return LabButton(f"{field} {value}", label, action, getattr(settings, field) == value, tip)

    schemes = [choice("sync", it, it, tr(f"sync.about_{it}")) for it in get_args(SyncScheme)]
    yield from in_a_row(canvas, _row(box, 0), schemes)
    rewinds = [
        choice(
            "lag_compensation_ms",
            ms,
            f"{ms} ms" if ms else tr("sync.lag_off"),
            tr("sync.about_lag"),
        )
        for ms in LAG_COMPENSATIONS_MS
    ]
    yield from in_a_row(canvas, _row(box, 1), rewinds)
    clock = [
        LabButton(key, tr(f"lab_control.{key}"), action, lit, tr(f"lab_tip.{key}"))
        for key, action, lit in (
            ("pause", session.toggle_pause, session.paused),
            ("step", session.step, False),
        )
    ]
    for speed in SPEEDS:
        label = tr("lab_control.full_speed") if speed == 1 else f"1/{1 / speed:g}"
        clock.append(choice("speed", speed, label, tr("lab_tip.speed")))
    yield from in_a_row(canvas, _row(box, 2), clock)
    kill = _fault(canvas, course, Fault.KILL_RELAY, session.network.relay is not None, 0)
    again = partial(course.restart, settings)
    restart = LabButton("restart", tr("lab_control.restart"), again, tip=tr("lab_tip.restart"))
    yield from in_a_row(canvas, _row(box, 3), [kill, restart])


def _fault(canvas: HudCanvas, course: Course, fault: Fault, possible: bool, who: int) -> LabButton:
    action = partial(course.session.inject, fault, who) if possible else None
    label, tip = canvas.tr(f"lab_control.{fault}"), canvas.tr(f"lab_tip.{fault}")
    key = fault.value if fault is Fault.KILL_RELAY else f"{NAMES[who]} {fault}"
    return LabButton(key, label, action, False, tip, _FAULT_INK)


def _row(box: Box, index: int) -> Box:
    x, y, width, _ = box
    return x + _PAD + _LABELS, y + 9 + index * _PITCH, width - 2 * _PAD - _LABELS, _ROW
