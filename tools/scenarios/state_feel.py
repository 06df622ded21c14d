"""How the own hero's runs and casts feel under state sync, at 60 frames a second."""

import random
from typing import Any

from game.client.link_model import PROFILES
from game.logic.model.commands import Command, CommandKind, Slot
from game.logic.model.scene import Action
from game.presentation.prediction.modes import PredictMode
from tools.scenarios import feel
from tools.simnet.headless_viewer import FRAME_S, HeadlessViewer
from tools.simnet.network import VirtualNetwork
from tools.simnet.traffic import seat_all

_LONGEST_WAIT_FRAMES = 60


def measure(profile: str, seconds: float, seed: int) -> dict[str, Any]:
    """The worst case of each delay, in drawn frames, where 1 is the next."""
    runs, _ = feel.measure(profile, PredictMode.PRESENTATION, seconds, seed, sync="state")
    return {
        "first_motion_frames": runs["first_motion_frames"]["max"],
        "windup_frames": max(windup_frames(profile, seconds, seed)),
        "correction_mm": runs["correction_mm"],
        "backward_frames": runs["backward_frames"],
    }


def windup_frames(profile: str, seconds: float, seed: int) -> list[int]:
    """From each key press to the cast's pose. It is pressed on the run, as the HUD says ready."""
    network, rng = VirtualNetwork(seed), random.Random(seed)
    (node,) = seat_all(network, [PROFILES[profile]], hero="ignis", sync="state")
    viewer, frames = HeadlessViewer(node, PredictMode.PRESENTATION), list[int]()
    viewer.wait(1)
    viewer.frame(Command(CommandKind.LEARN, slot=Slot.Q))
    while network.now < seconds or not frames:
        viewer.frame(Command(CommandKind.MOVE, *feel.open_goal(viewer, rng)))
        for _ in range(round(rng.uniform(0.8, 1.6) / FRAME_S)):
            viewer.frame()
            hero = viewer.view.heroes[0]
            ability = hero.abilities[Slot.Q]
            if (
                ability.rank
                and ability.ready_tick <= viewer.view.tick
                and ability.mana_cost <= hero.mana
            ):
                frames.append(_cast(viewer, Command(CommandKind.CAST, 64_000, 64_000, slot=Slot.Q)))
    return frames


def _cast(viewer: HeadlessViewer, command: Command) -> int:
    for frame in range(1, _LONGEST_WAIT_FRAMES):
        viewer.frame(command if frame == 1 else None)
        if viewer.hero.action is Action.CAST:
            return frame
    return _LONGEST_WAIT_FRAMES
