"""The colour of each kind of datagram, on the links and in the sequence diagram alike."""

from game.protocol.limits import SyncScheme
from game.render import palette
from game.render.palette import Colour, mix
from tools.lab.datagram_log import LoggedDatagram, Payload

PAYLOAD_COLOURS: dict[Payload, Colour] = {
    Payload.COMMANDS: palette.GOLD,
    Payload.FRAMES: (96, 220, 190),
    Payload.UPDATES: (96, 220, 190),
    Payload.TURNS: (150, 180, 255),
    Payload.DOWNLOAD: palette.WHITE,
    Payload.MESSAGE: (222, 140, 255),
    Payload.CONTROL: (52, 62, 88),
}
_REPEAT_COLOURS = {key: mix(it, palette.BACKDROP, 0.58) for key, it in PAYLOAD_COLOURS.items()}


def payloads_of(sync: SyncScheme) -> list[Payload]:
    """Those that the scheme has in a running match."""
    if sync == "state":
        unused = [Payload.FRAMES, Payload.TURNS, Payload.DOWNLOAD]
    else:
        unused = [Payload.UPDATES, Payload.TURNS if sync == "optimistic" else Payload.COMMANDS]
    return [payload for payload in Payload if payload not in unused]


def datagram_colour(datagram: LoggedDatagram) -> Colour:
    return (_REPEAT_COLOURS if datagram.repeat else PAYLOAD_COLOURS)[datagram.payload]
