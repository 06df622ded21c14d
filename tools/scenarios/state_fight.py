"""The ten-hero fight in a room under state sync, for the size of its datagrams."""

from dataclasses import replace

from game.client.link_model import Conditions
from game.logic.model.commands import encode
from game.logic.rules import load_rules
from game.version import TICK_RATE, TICK_S
from tools.scenarios.fight import Fight
from tools.simnet.network import VirtualNetwork
from tools.simnet.traffic import seat_all

SECONDS = 10
_THINK_TICKS = 3


class StateFight(Fight):
    """The worker is given the fight's world, and all ten heroes' commands go into the log."""

    def largest_datagram(self, link: Conditions, seed: int) -> int:
        """Of those to one player, who also crashes in the middle and so gets a full view."""
        network, world, sizes = VirtualNetwork(seed), self._world, [0]
        (node,) = seat_all(network, [link], sync="state")
        worker = network.workers[0].jobs
        assert network.relay and worker
        (simulation,), (room,) = worker.simulations.values(), network.relay.rooms.values()
        network.run(600, until=lambda: simulation.world.tick == world.tick)
        simulation.world = world
        network.run(1)  # that change of worlds is no part of the fight
        network.taps.append(lambda data, _, up: sizes.append(0 if up else len(data)))
        for tick in range(SECONDS * TICK_RATE):
            for hero in world.heroes:
                if (tick + hero.seat) % _THINK_TICKS == 0 and (command := self._brawl(hero)):
                    assert room.match
                    room.match.frames.append(hero.seat, encode(command, world.tick))
            if tick == SECONDS * TICK_RATE // 2:
                node.dead = True
                network.join(replace(node.request, returning=True), load_rules(), link)
            network.run(TICK_S)
        return max(sizes)
