"""A room's mod: fetched from its owner, and served to its guests, as opaque bytes."""

from msgspec import Struct

from game.protocol.messages import ModPiece, ModWanted
from game.protocol.mods import PIECE_BYTES, ModDownload, ModInfo, PackedMod
from server.session.peer import Peer
from server.session.roster import Member, Roster


class RoomMod(Struct, dict=True, eq=False):
    """`packed` is too large to be saved with each change of the room, so it opens the journal."""

    info: ModInfo | None = None  # None for a room that has no mod

    def __post_init__(self) -> None:
        self.packed: PackedMod | None = None  # once all of it has come
        self._upload = ModDownload(self.info) if self.info else None
        self._uploader: Peer | None = None

    @property
    def data(self) -> bytes:
        return self.packed.data if self.packed else b""

    @property
    def complete(self) -> bool:
        return self.info is None or self.packed is not None

    def is_shared(self, roster: Roster, rules_digest: bytes) -> bool:
        """The relay has it, and so has each player whom the match would wait for."""
        awaited = (player for player in roster.players if not player.skipped)
        return self.complete and all(player.rules_digest == rules_digest for player in awaited)

    def request_from(self, owner: Member | None) -> None:
        """An owner who does not have it answers by choosing other rules."""
        if self._upload and not self.packed and owner and owner.peer:
            if owner.peer is not self._uploader:
                self._uploader = owner.peer
                self._upload.ask_again()
            for offset in self._upload.ask():
                owner.send(ModWanted(self._upload.info, offset))

    def on_message(self, member: Member, message: ModWanted | ModPiece) -> bool:
        """True if that has made it complete."""
        if isinstance(message, ModWanted):
            if message.mod == self.info and message.offset < len(self.data):
                piece = self.data[message.offset : message.offset + PIECE_BYTES]
                member.send(ModPiece(message.mod, message.offset, piece))
        elif self._upload and member.peer is self._uploader:
            self._upload.put(message.mod, message.offset, message.data)
            if self._upload.complete:
                self.packed = PackedMod(self._upload.info, bytes(self._upload.data))
                self._upload = None
                return True
        return False
