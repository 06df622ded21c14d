import itertools
import random

import pytest

from game.client.link_model import PROFILES
from game.protocol.key_exchange import KEY_SIZE
from server.admission import Limits
from server.relay import Relay
from server.room.room import RelayDeps
from tools.simnet.load_generator import LoadGenerator

STEPS_PER_S = 50


@pytest.mark.parametrize("outage_s", [0, 0.3, 8])
@pytest.mark.parametrize("profile", ["lan", "awful"])
def test_every_command_comes_back_though_a_whole_room_misses_frames(profile, outage_s):
    """A room's players share a socket, so they lose the same datagrams when its buffer is full."""
    draw = random.Random(1).randbytes
    relay = Relay(0, RelayDeps(draw), Limits(1, 20), draw(KEY_SIZE))
    load, steps = LoadGenerator(PROFILES[profile]), itertools.count()
    load.add_room(lambda data: relay.receive(data, ("players", 1)), 0)

    def run(seconds, delivered=True):
        for step in itertools.islice(steps, round(seconds * STEPS_PER_S)):
            relay.advance(now := step / STEPS_PER_S)
            load.act(now)
            while datagrams := relay.poll()[1]:
                for data, _ in datagrams if delivered else ():
                    load.receive(data, now)

    run(8)
    run(outage_s, delivered=False)
    run(3)
    load.commanding = False
    run(5)
    assert load.commands_applied == load.commands_sent > 300
