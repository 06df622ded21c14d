import random

import pytest

from tests.fuzz.targets import TARGETS


@pytest.mark.parametrize("name", TARGETS)
def test_no_decoder_raises_on_a_real_input_with_a_few_bytes_changed(name):
    (target, make_seeds), rng = TARGETS[name], random.Random(name)
    seeds = make_seeds()
    for _ in range(60):
        data = bytearray(rng.choice(seeds))
        for _ in range(rng.randint(0, 3)):
            data[rng.randrange(len(data))] = rng.choice([0, 1, 127, 255, rng.randrange(256)])
        assert target(bytes(data)) is None
