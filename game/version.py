"""What two machines must agree on before they can share a match."""

from typing import Final

VERSION: Final = "0.2.0"  # of the release; peers compare the two versions at the end instead

TICK_RATE: Final = 15
TICK_S: Final = 1 / TICK_RATE
TICK_MS: Final = 1000 * TICK_S
SEATS: Final = 10
TEAM_SIZE: Final = 5  # seats 0 to 4 are team 0, seats 5 to 9 are team 1; any may be closed
CLASSIC: Final = "classic"  # the mode, and the map, that all rules have
PRACTICE: Final = "practice"  # the two modes that the main menu starts
TUTORIAL: Final = "tutorial"

MAX_HANDICAP_PERCENT: Final = 50
MAX_LAG_COMPENSATION_MS: Final = 250
MAX_RULES_BYTES: Final = 4 << 20  # all files packed together, as a replay or a mod holds them
STAMPED_COMMAND_SIZE: Final = 13  # of an aimed cast; the relay writes the latency in its last byte

PROTOCOL_VERSION = 2  # the datagrams and messages in game.protocol
LOGIC_VERSION = 2  # raised whenever the same log would give another state
