import shutil

import pytest

from game.logic.rules import load_rules
from tools.mod import TEMPLATE


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(TEMPLATE, tmp_path / "Winter")


@pytest.fixture(scope="session")
def winter():
    return load_rules(TEMPLATE)
