"""The entry points that open the window.

Whatever needs pygame is imported only after `_require_pygame_ce`: under classic pygame those
imports fail with errors that do not name the cause.
"""

import gc
import os
import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from game.client.io.udp_client import UdpClient
from game.client.join_request import JoinRequest
from game.errors import LanestepError
from game.logic.rules import Rules, load_rules
from game.presentation.prediction.modes import PredictMode
from game.presentation.presenter import Presenter
from game.protocol.limits import SyncScheme
from game.protocol.match_options import DEFAULT_OPTIONS, MatchOptions
from game.replay.format import Replay
from game.replay.opened import open_for_viewing
from game.replay.store import ReplayStore

if TYPE_CHECKING:
    from game.ui.app import MakeScreen
    from game.ui.navigator import Navigator


def open_lab(lab: "MakeScreen") -> None:
    """Leaving it leads to the main menu."""
    navigator = _open_app(lab=lab)
    navigator.lab()
    _run(navigator)


def open_menu(lab: "MakeScreen | None" = None) -> None:
    navigator = _open_app(lab=lab)
    if navigator.app.settings_store.first_start:
        navigator.offer_tutorial()
    navigator.menu()
    ReplayStore().resume_finishing()
    _run(navigator)


def open_play(
    hero: str = "",
    seed: int | None = None,
    predict: PredictMode = PredictMode.PRESENTATION,
    buffer_ticks: float | None = None,
    rules_folder: Path | None = None,
    sync: SyncScheme | None = None,
    lag_compensation_ms: int = 0,
    lab: "MakeScreen | None" = None,
    options: MatchOptions = DEFAULT_OPTIONS,
    spell: str = "",
) -> None:
    """At once into a match against bots. Leaving it leads to the main menu."""
    navigator = _open_app(load_rules(rules_folder), lab, predict=predict, buffer_ticks=buffer_ticks)
    name = navigator.app.settings.name
    navigator.play(
        JoinRequest(
            name,
            hero=hero,
            spell=spell,
            players=1,
            seed=seed,
            sync=sync,
            lag_compensation_ms=lag_compensation_ms,
            options=options,
        )
    )
    ReplayStore().resume_finishing()
    _run(navigator)


def open_joined(
    udp_client: UdpClient,
    predict: PredictMode = PredictMode.PRESENTATION,
    buffer_ticks: float | None = None,
    last_tick: int | None = None,
) -> None:
    """Returns when the player leaves or `last_tick` has run. The caller closes the connection."""
    navigator = _open_app(udp_client.client.rules, predict=predict, buffer_ticks=buffer_ticks)
    navigator.show_connection(udp_client, last_tick)
    _run(navigator, attended=last_tick is None)


def open_replay(replay: Replay, path: Path) -> None:
    """Leaving the viewer closes the window."""
    _require_pygame_ce()  # before an indexing process may start
    opened = open_for_viewing(replay, path)
    navigator = _open_app()
    navigator.watch(opened, navigator.app.quit)
    _run(navigator)


def _open_app(
    rules: Rules | None = None,
    lab: "MakeScreen | None" = None,
    **presenter_options: Any,
) -> "Navigator":
    _require_pygame_ce()
    from game.ui.app import App
    from game.ui.navigator import Navigator

    gc.freeze()  # the modules stay, so the collection at each change of screen need not visit them
    return Navigator(App(), partial(Presenter, **presenter_options), rules, lab)


def _run(navigator: "Navigator", attended: bool = True) -> None:
    """A scripted run must end on an error, since nobody is there to close its message."""
    from game.ui.error_handler import handle_error

    navigator.app.run(partial(handle_error, navigator.app, navigator.menu if attended else None))


def _require_pygame_ce() -> None:
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    import pygame

    if not getattr(pygame, "IS_CE", False):
        pip = f'"{sys.executable}" -m pip'
        raise LanestepError(
            "the classic pygame package has overwritten pygame-ce. To repair that, run "
            f"{pip} uninstall -y pygame pygame-ce and then {pip} install pygame-ce"
        )
