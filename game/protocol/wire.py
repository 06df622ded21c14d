"""The kinds of datagram, and the layout of each one's body. docs/protocol.md specifies them."""

from struct import Struct

MAX_DATAGRAM = 1200  # fits through VPNs and tunnels without fragmenting
MAX_PAYLOAD = 1100  # of a stream, in one datagram
IP_UDP_HEADER_SIZE = 28  # which a link's rate counts too
# Bytes a second of a match to one client. The most carries ten players' turns through 20% loss.
MIN_SEND_RATE, MAX_SEND_RATE = 1_200, 64_000
DEFAULT_PORT = 15151
COOKIE_SIZE = 8
INITIATION_PADDING = 64  # so that it is longer than the RESPONSE

# Plain integers rather than an enum, because the relay compares them for every datagram.
# Outside a connection, with a plain header:
HELLO, COOKIE, WRONG_PROTOCOL, INITIATION, RESPONSE, RESET, JOIN, QUERY, LISTING = range(1, 10)
# The end of the handshake, sealed:
PAKE_CHALLENGE, PAKE_RESPONSE, ANSWER = range(10, 13)
# Within a connection, sealed:
PATH_CHALLENGE, INPUT, FRAMES, SEGMENT, PING, PONG, FETCH, FETCHED, PATH_RESPONSE, BYE = range(
    15, 25
)
TURN_MESSAGES, TURN_STREAM = 25, 26
ECHO = 27  # from the relay, with an id of one byte; the client sends it straight back
OPEN_FRAME = 28  # from a client, an empty one asks for them
UPDATES = 29  # state sync's, whose layouts are in `game.protocol.updates`
FIRST_IN_CONNECTION = PATH_CHALLENGE

# These two never change, so that any two versions can tell each other why they cannot play.
MAGIC = b"LANESTEP"
HELLO_BODY = Struct("<8sH13x")  # magic, protocol version; padded to be longer than any answer
WRONG_PROTOCOL_BODY = Struct("<H")  # the relay's protocol version

# match, log bytes seen, sends per frame wanted, flags, number of the first command; then commands
INPUT_BODY = Struct("<BIBBI")
# Its flags: the client keeps up; it acknowledges every frame at once; it wants fast resends
LIVE, PROMPT_ACKS, FAST_RESENDS = 1, 2, 4
MAX_SENDS = 3
SENDS_BEFORE_ACK = 2  # with prompt acknowledgements, any further send waits for one
HEAVY_LOSS_PERCENT = 10  # above it, a frame or a command often loses all its copies
FRAMES_BODY = Struct("<BII")  # match, newest tick, log offset; then the log from there
# id, round trip in ms, the percentage of it that is a queue, loss in percent, send rate wanted
# It is padded to a cookie's size, so that a ping is enough to move a connection to a new address.
PING_BODY = Struct("<BHBBHx")
PONG_BODY = Struct("<BH")  # that id again, the datagrams received so far (low 16 bits)
FETCH_BODY = Struct("<BI")  # match, source; then ranges
RANGE = Struct("<IH")  # offset, size
FETCHED_BODY = Struct("<BII")  # match, source, offset; then the bytes
LOG_SOURCE = 0  # any other source is the keyframe of that tick
TURN_MESSAGES_BODY = Struct("<BQ")  # match, turn stream bytes seen; then turn messages
# match, where this reader's stream starts, offset, seats waited for, seats forfeited; then bytes
TURN_STREAM_BODY = Struct("<BQQHH")
OPEN_FRAME_BODY = Struct("<BI")  # match, the open frame's tick; then that frame as it is so far
FORWARDING_LEASE_S = 2.0  # for which one request for OPEN_FRAME holds

MAX_COMMAND = 16
COMMANDS_PER_FRAME = 4  # for each seat: 60 a second, more than a player can give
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
