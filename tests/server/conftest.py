import re
import shutil

import pytest
from msgspec.structs import replace

from assets import ASSETS
from game.logic.rules import Rules, load_rules
from tests import network


@pytest.fixture(scope="session")
def hasty_folder(tmp_path_factory):
    """Rules under which a team may surrender at once."""
    folder = shutil.copytree(ASSETS / "rules", tmp_path_factory.mktemp("hasty") / "rules")
    for path in folder.glob("*.toml"):
        text = re.sub(r"earliest_ms = [\d_]+", "earliest_ms = 0", path.read_text("utf-8"))
        path.write_text(text, "utf-8")
    return folder


@pytest.fixture(scope="session")
def hasty_rules(hasty_folder):
    """As a game with other shipped rules would have them: not as a mod, so nothing is sent."""
    return Rules(replace(load_rules(hasty_folder).files, mod=None))


@pytest.fixture
def hasty_players(monkeypatch, hasty_rules):
    monkeypatch.setattr(network, "load_rules", lambda: hasty_rules)


@pytest.fixture
def hasty(monkeypatch, hasty_rules, hasty_players):
    """The referee has those rules too."""
    monkeypatch.setattr("tools.simnet.network.load_rules", lambda: hasty_rules)
