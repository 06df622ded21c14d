"""Keeps a client's rules the same as its room's: it offers, receives and uploads mods.

The relay starts no match, and sends none, until the client has said that it has the room's rules.
"""

from collections.abc import Callable
from typing import NamedTuple

from game.client.connection import Connection
from game.errors import LanestepError
from game.logic.rules import Rules, load_rules, unpack_rules
from game.protocol import messages as m
from game.protocol.handshake import rules_differ
from game.protocol.limits import plain_text
from game.protocol.mods import (
    PIECE_BYTES,
    ModDownload,
    ModInfo,
    PackedMod,
    inflate_mod,
    mod_id,
    pack_mod,
)


class LoadedMod(NamedTuple):
    rules: Rules
    packed: PackedMod


def packed_mod_of(rules: Rules) -> PackedMod | None:
    return pack_mod(rules.mod.name, rules.packed) if rules.mod else None


def open_mod(info: ModInfo, data: bytes) -> LoadedMod:
    """Checks untrusted bytes. Raises LanestepError unless they are that mod, within every limit."""
    packed = inflate_mod(data)
    if mod_id(packed) != info.id:
        raise LanestepError("it is not the one that was offered")
    rules = unpack_rules(packed)
    if not rules.mod or rules.mod.name != info.name:
        raise LanestepError("it has another name than the one that was offered")
    return LoadedMod(rules, PackedMod(ModInfo(info.id, info.name, len(data)), data))


class ModExchange:
    """Whoever has a disk sets `find_stored` and `store`."""

    def __init__(self, connection: Connection, rules: Rules) -> None:
        self.rules = rules  # to play by; the room's, unless `missing`
        self.accepts_any = False
        self.offer: ModInfo | None = None  # the room's mod, while we do not have it
        self.missing = False  # we cannot play without it: it changes more than art and texts
        self.download: ModDownload | None = None  # once the offer is accepted
        self.find_stored: Callable[[ModInfo], LoadedMod | None] = lambda _: None
        self.store: Callable[[PackedMod], None] = lambda _: None
        self._connection = connection
        self._room: m.RoomState | None = None
        self._received: LoadedMod | None = None  # the latest
        self._set_own(rules)

    @property
    def progress(self) -> float:
        return len(self.download.data) / self.download.info.size if self.download else 0.0

    def accept(self) -> None:
        if self.offer and not self.download:
            self.download = ModDownload(self.offer)
            self._advance()

    def choose(self, rules: Rules) -> None:
        """For the room's owner, in the lobby. `rules` changes once the relay has confirmed it."""
        self._set_own(rules)
        self._send_choice()

    def on_room(self, room: m.RoomState) -> None:
        before, self._room = self._room, room
        if not before or (before.rules_digest, before.mod) != (room.rules_digest, room.mod):
            self.download = None
            self._follow(room)
        self._advance()

    def on_new_connection(self) -> None:
        if self.download:
            self.download.ask_again()

    def on_message(self, message: m.ModWanted | m.ModPiece) -> None:
        if isinstance(message, m.ModWanted):
            self._upload(message)
        elif self.download:
            self.download.put(message.mod, message.offset, message.data)
            self._advance()

    def _set_own(self, rules: Rules) -> None:
        packed = packed_mod_of(rules)
        self._own, self._own_mod = rules, LoadedMod(rules, packed) if packed else None

    def _send_choice(self) -> None:
        info = self._own_mod.packed.info if self._own_mod else None
        self._connection.send(m.ChooseRules(self._own.digest, info, len(self._own.heroes)))

    def _follow(self, room: m.RoomState) -> None:
        loaded = self._find(room.mod) if room.mod else None
        choices = [loaded.rules] if loaded else [self._own, load_rules()]
        rules = next((it for it in choices if it.digest == room.rules_digest), None)
        self.offer, self.missing = None if loaded else room.mod, rules is None
        if rules:
            self.rules = rules
            self._connection.report_rules(rules.digest, loaded.packed.info if loaded else None)
        elif not self.offer:
            self._connection.failure = rules_differ(self._own.digest, room.rules_digest)
        if loaded:
            self.store(loaded.packed)  # an owner's too, whose folder may change before a return
        elif self.accepts_any:
            self.accept()

    def _find(self, info: ModInfo) -> LoadedMod | None:
        for loaded in (self._own_mod, self._received):
            if loaded and loaded.packed.info.id == info.id:
                return loaded
        if stored := self.find_stored(info):
            self._received = stored
        return stored

    def _advance(self) -> None:
        """Art that we can play without waits for the lobby, so that it delays no frame."""
        room, download = self._room, self.download
        if not (room and download) or (room.phase is m.RoomPhase.PLAYING and not self.missing):
            return
        if download.complete:
            self._finish(download, room)
        elif room.mod_complete:
            for offset in download.ask():
                self._connection.send(m.ModWanted(download.info, offset))

    def _finish(self, download: ModDownload, room: m.RoomState) -> None:
        self.download = None
        try:
            self._received = open_mod(download.info, bytes(download.data))
        except LanestepError as error:
            cause = f"the mod {download.info.name!r} was refused: {error}"
            self._connection.failure = plain_text(cause)[:400]
        else:
            self._follow(room)

    def _upload(self, wanted: m.ModWanted) -> None:
        for loaded in (self._own_mod, self._received):
            if loaded and loaded.packed.info == wanted.mod:
                piece = loaded.packed.data[wanted.offset : wanted.offset + PIECE_BYTES]
                self._connection.send(m.ModPiece(wanted.mod, wanted.offset, piece))
                return
        self._send_choice()  # the owner who chose it has left before the relay had all of it
