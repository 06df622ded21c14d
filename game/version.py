"""What two machines must agree on before they can share a match."""

TICK_RATE = 15
TICK_S = 1 / TICK_RATE
TICK_MS = 1000 * TICK_S
SEATS = 10
TEAM_SIZE = 5  # seats 0 to 4 are team 0, seats 5 to 9 are team 1

MAX_LAG_COMPENSATION_MS = 250
STAMPED_COMMAND_SIZE = 13  # of an aimed cast, in whose last byte the relay writes the latency

PROTOCOL_VERSION = 2  # the datagrams and messages in game.protocol
LOGIC_VERSION = 2  # raised whenever the same log would give another state
