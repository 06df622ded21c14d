"""The ways to open the window.

Whatever needs pygame is imported only after `_require_pygame_ce`: under classic pygame those
imports fail with errors that do not name the cause.
"""

import os
import sys
from functools import partial
from pathlib import Path

from game.client.io.udp_client import UdpClient
from game.client.join_request import JoinRequest
from game.errors import LanestepError
from game.logic.rules import Rules
from game.presentation.prediction.modes import PredictMode
from game.presentation.presenter import Presenter
from game.protocol.limits import SyncScheme
from game.replay.format import Replay
from game.replay.store import ReplayStore


def open_menu() -> None:
    _require_pygame_ce()
    from game.ui.app import App
    from game.ui.navigator import Navigator

    app = App()
    Navigator(app, Presenter).menu()
    ReplayStore().resume_finishing()
    app.run()


def open_play(
    hero: str = "",
    seed: int | None = None,
    predict: PredictMode = PredictMode.PRESENTATION,
    buffer_ticks: float | None = None,
    rules: Rules | None = None,
    sync: SyncScheme | None = None,
) -> None:
    """At once into a match against bots. Leaving it leads to the main menu."""
    _require_pygame_ce()
    from game.ui.app import App
    from game.ui.navigator import Navigator

    app = App()
    navigator = Navigator(
        app, partial(Presenter, predict=predict, buffer_ticks=buffer_ticks), rules
    )
    navigator.play(JoinRequest(app.settings.name, hero=hero, players=1, seed=seed, sync=sync))
    ReplayStore().resume_finishing()
    app.run()


def open_joined(
    udp_client: UdpClient,
    predict: PredictMode = PredictMode.PRESENTATION,
    buffer_ticks: float | None = None,
    last_tick: int | None = None,
) -> None:
    """Returns when the player leaves or `last_tick` has run. The caller closes the connection."""
    _require_pygame_ce()
    from game.ui.app import App
    from game.ui.navigator import Navigator

    app = App()
    navigator = Navigator(app, partial(Presenter, predict=predict, buffer_ticks=buffer_ticks))
    navigator.attend(udp_client, last_tick)
    app.run()


def open_replay(replay: Replay, path: Path) -> None:
    """Leaving the viewer closes the window."""
    _require_pygame_ce()
    from game.replay.opened import open_for_viewing
    from game.ui.app import App
    from game.ui.navigator import Navigator

    opened = open_for_viewing(replay, path)
    app = App()
    Navigator(app, Presenter).replays.watch(opened, app.quit)
    app.run()


def _require_pygame_ce() -> None:
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    import pygame

    if not getattr(pygame, "IS_CE", False):
        pip = f'"{sys.executable}" -m pip'
        raise LanestepError(
            "the classic pygame package has overwritten pygame-ce. To repair that, run "
            f"{pip} uninstall -y pygame pygame-ce and then {pip} install pygame-ce"
        )
