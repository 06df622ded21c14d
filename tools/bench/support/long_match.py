"""A ten-player match that is still running at any minute, for benchmarks of its late game."""

from msgspec.structs import replace

from game.client.link_model import PROFILES
from game.logic.rules import Rules, load_rules
from game.version import SEATS
from tools.output import with_progress
from tools.simnet.network import ClientNode, VirtualNetwork
from tools.simnet.traffic import seat_all


def endless_rules() -> Rules:
    """The real rules, but with cores that outlast the benchmark: most matches end before 20:00."""
    files = load_rules().files
    structures = files.units.structures
    structures = replace(
        structures,
        core=replace(structures.core, armour=100_000, resistance=100_000, health=100_000),
    )
    return Rules(replace(files, units=replace(files.units, structures=structures)))


def play_until(network: VirtualNetwork, minute: int) -> list[ClientNode]:
    """Ten real clients on `lan`, each giving about five commands a second."""
    nodes = seat_all(network, [PROFILES["lan"]] * SEATS, rules=endless_rules())
    for node in nodes:
        node.client.autoplay = True
    for _ in with_progress(range(6 * minute), f"Playing {minute} minutes"):
        network.run(10)
    return nodes
