"""The layout of every datagram. docs/protocol.md says what each one means.

All start with a kind and a token. Those of an open connection then carry a number, which counts
that connection's datagrams in one direction.
"""

from struct import Struct

MAX_DATAGRAM = 1200  # fits through VPNs and tunnels without fragmenting
MAX_PAYLOAD = 1100  # the most payload that one datagram carries
DEFAULT_PORT = 15151
TOKEN_SIZE = 8
COOKIE_SIZE = 8
RELAY_ID_SIZE = 8

# Plain integers rather than an enum: the relay compares them 75,000 times a second.
HELLO, COOKIE, WRONG_PROTOCOL, JOIN, ANSWER, RESET, PROVE, QUERY, LISTING = range(1, 10)
INPUT, FRAMES, SEGMENT, PING, PONG, FETCH, FETCHED, PROOF, BYE, TURN_MESSAGES, TURN_STREAM = range(
    16, 27
)
FIRST_NUMBERED = INPUT

OPENING = Struct("<B8s")  # kind, token
NUMBERED = Struct("<B8sI")  # kind, token, number

# These two never change, so that any two versions can tell each other why they cannot play.
MAGIC = b"LANESTEP"
HELLO_LAYOUT = Struct("<B8s8sH13x")  # magic, protocol version; padded to outweigh any answer
WRONG_PROTOCOL_LAYOUT = Struct("<B8sH")  # the relay's protocol version

COOKIE_LAYOUT = Struct("<B8s8s")  # all of PROVE; JOIN goes on with a message, COOKIE with an id

# match, log bytes seen, sends per frame wanted, live, number of the first command; then commands
INPUT_HEAD = Struct("<B8sIBIB?I")
CONGESTED = 0  # as sends per frame: one, and of the newest two frames only
FRAMES_HEAD = Struct("<B8sIBII")  # match, newest tick, log offset; then the log from there

# The rest follow NUMBERED.
PING_BODY = Struct("<IHB")  # the sender's time in ms, its round trip in ms, its loss in percent
PONG_BODY = Struct("<IH")  # that time again, the datagrams received so far (low 16 bits)
FETCH_BODY = Struct("<BI")  # match, source; then ranges
RANGE = Struct("<IH")  # offset, size
FETCHED_BODY = Struct("<BII")  # match, source, offset; then the bytes
TURN_MESSAGES_BODY = Struct("<BQ")  # match, bulletin bytes seen; then notes
# match, where this reader's bulletin starts, offset, seats waited for, seats forfeited; then bytes
TURN_STREAM_BODY = Struct("<BQQHH")
LOG_SOURCE = 0  # any other source is the keyframe of that tick

MAX_COMMAND = 16
COMMANDS_PER_FRAME = 4  # for each seat: 60 a second, more than hands can do
COMMAND_WINDOW = 16  # commands that a client may have sent and not yet seen in a frame


def pack_commands(commands: list[bytes]) -> bytes:
    return b"".join([bytes((len(command),)) + command for command in commands])


def unpack_commands(data: bytes, at: int) -> list[bytes]:
    """The commands from `at` to the end, or up to the first malformed one."""
    commands: list[bytes] = []
    end = len(data)
    while at < end and len(commands) < COMMAND_WINDOW:
        size = data[at]
        at += 1 + size
        if not 0 < size <= MAX_COMMAND or at > end:
            break
        commands.append(data[at - size : at])
    return commands


_MEMORY = 60  # a datagram further behind the newest counts as a replay


class ReplayWindow:
    """Which numbered datagrams have come, so that a copy or a replay of one changes nothing."""

    __slots__ = ("_missing", "count", "newest")

    def __init__(self) -> None:
        self.newest = 0
        self.count = 0
        self._missing = 0  # bit n is set if number `newest - n` may yet come: seldom any

    def admit(self, number: int) -> bool:
        ahead = number - self.newest
        if ahead > 0:
            self.newest = number
            if ahead > 1 or self._missing:
                ahead = min(ahead, _MEMORY)
                self._missing = ((self._missing + 1 << ahead) - 2) % (1 << _MEMORY)
        elif self._missing >> -ahead & 1:
            self._missing ^= 1 << -ahead
        else:
            return False
        self.count += 1
        return True
