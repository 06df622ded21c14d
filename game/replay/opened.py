"""A replay made ready for the viewer."""

from pathlib import Path
from typing import NamedTuple

from game.errors import LanestepError
from game.logic.rules import Rules
from game.match_setup import match_rules
from game.replay.format import Replay
from game.replay.old_rules import rules_to_show
from game.replay.replay_source import ReplaySource


class OpenedReplay(NamedTuple):
    """A replay with its scenes and rules."""

    replay: Replay
    source: ReplaySource  # to be closed
    rules: Rules
    exact_rules: bool


def open_for_viewing(replay: Replay, path: Path) -> OpenedReplay:
    rules, exact = rules_to_show(replay.rules)
    rules = match_rules(replay.about.header, rules)
    if not rules.heroes.keys() >= set(replay.about.heroes) - {""}:
        raise LanestepError("its rules lack one of its heroes")
    return OpenedReplay(replay, ReplaySource(replay, path), rules, exact)
