"""The user's control of hero A, with the mouse in A's picture and the game's ability keys."""

import math
from collections import deque

from game.logic.model.commands import Slot
from game.logic.model.scene import Point
from game.render import palette
from game.render.camera import Pixel
from game.render.overlays import Click
from game.ui.match.input import command_builder
from game.ui.match.input.command_builder import Pointer
from game.ui.match.input.hero_input import REPEAT_S
from game.ui.match.toolkit.canvas import Box, HudCanvas
from tools.lab.arena import HEROES, SEAT_OF, A, hero_of, lab_rules, nearest_in_arena
from tools.lab.player import LabPlayer
from tools.lab.window.pictures import Picture

_TILE = 30


class Steering:
    """A held button orders again, as in a match."""

    def __init__(self) -> None:
        self._clicks: deque[tuple[Point, float]] = deque(maxlen=4)
        self._repeat_s = math.inf

    def click(self, player: LabPlayer, picture: Picture, mouse: Pixel, now_s: float) -> None:
        if player.view and (me := hero_of(player.view, A)):
            pointer = _pointer(picture, mouse)
            player.steer(command_builder.click_order(me, pointer))
            self._clicks.append((pointer.at, now_s))
            self._repeat_s = now_s + REPEAT_S

    def update(self, player: LabPlayer, picture: Picture, mouse: Pixel, now_s: float) -> None:
        if now_s >= self._repeat_s:
            self.click(player, picture, mouse, now_s)

    def release(self) -> None:
        self._repeat_s = math.inf

    def cast(self, player: LabPlayer, picture: Picture, mouse: Pixel, slot: int) -> None:
        if (view := player.view) and (me := hero_of(view, A)):
            ability, pointer = lab_rules().kits[HEROES[A]][slot], _pointer(picture, mouse)
            if command := command_builder.cast_order(view, me, ability, slot, pointer):
                player.steer(command)

    def clicks(self, now_s: float) -> list[Click]:
        return [Click(at, now_s - since_s) for at, since_s in self._clicks]


def draw_abilities(canvas: HudCanvas, box: Box, player: LabPlayer, keys: tuple[str, ...]) -> None:
    if view := player.view:
        abilities = view.heroes[SEAT_OF[A]].abilities[: Slot.R + 1]
        ready = tuple(ability.ready_tick <= view.tick for ability in abilities)
        column = box[0] + 6, box[1] + 34, 2 * _TILE, len(ready) * (_TILE + 8)
        canvas.card(column, _paint_abilities, ready, keys)


def _paint_abilities(card: HudCanvas, ready: tuple[bool, ...], keys: tuple[str, ...]) -> None:
    for slot, ability in enumerate(lab_rules().kits[HEROES[A]]):
        y = slot * (_TILE + 8)
        card.tile(ability.key, 0, y, _TILE, palette.TRIM, grey=not ready[slot])
        card.keycap(keys[slot], _TILE, y + _TILE - 6)


def _pointer(picture: Picture, mouse: Pixel) -> Pointer:
    pixel = picture.to_picture(mouse)
    return Pointer(
        nearest_in_arena(picture.camera.to_world(*pixel)),
        picture.battlefield.pick(picture.camera, pixel, A),
    )
