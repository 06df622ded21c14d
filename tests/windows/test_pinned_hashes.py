import json
import sys

import pytest

from game.logic.rules import load_rules
from tests.logic import pinned


@pytest.mark.skipif(sys.platform != "win32", reason="tests/logic checks them on other systems")
def test_windows_computes_the_hashes_that_linux_pinned():
    pin = json.loads(pinned.PIN.read_text("utf-8"))
    assert (load_rules().digest.hex(), pinned.results()) == (pin["rules"], pin["hashes"])
