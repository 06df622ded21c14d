"""Each test draws its frames at its own phase of the room's tick, and has its own link seed.

LANESTEP_PREDICTION_SEEDS=8 runs each at that many, with the phases spread evenly over a tick.
"""

import os
import random

import pytest

from tests.presentation import watching

SEEDS = int(os.environ.get("LANESTEP_PREDICTION_SEEDS", "1"))


@pytest.fixture(autouse=True, params=range(SEEDS))
def timing(request, monkeypatch):
    arguments = [str(it) for key, it in request.node.callspec.params.items() if key != "timing"]
    rng = random.Random(" ".join([request.node.originalname, *arguments]))
    seed, phase = rng.randrange(1000) + request.param, (rng.random() + request.param / SEEDS) % 1
    monkeypatch.setattr(watching, "SEED", seed)
    monkeypatch.setattr(watching, "PHASE", phase)
