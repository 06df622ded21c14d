"""How the game hands part of a replay to a relay, so that a player can take the match over."""

from msgspec import Struct

from game.protocol.limits import Name, Seat
from game.protocol.log import Header
from game.protocol.messages import KeyframeOffer


class ReplayFork(Struct, frozen=True):
    """The start of a recorded match, and the seat that is set aside for the player."""

    header: Header
    log: bytes
    room: Name
    name: Name
    seat: Seat
    player_key: bytes
    seat_id: bytes
    keyframe: tuple[KeyframeOffer, bytes] | None = None  # so that nobody runs from tick 0
