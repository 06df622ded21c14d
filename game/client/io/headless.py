"""Plays a match with no window, for scripts and tests."""

import signal

from game.client.client import Client, Notification, Phase
from game.client.io.udp_client import UdpClient
from game.protocol.messages import Notice, NoticeKind, Pick, RoomPhase
from game.version import TEAM_SIZE

TIMEOUT_S = 60.0  # long enough for a relay to be restarted, short enough for a script
NOTICE_S = 3.0  # for the notice of a remake, which follows the room's return to its lobby


def play_headless(udp_client: UdpClient, get_ready: bool) -> None:
    """Until the match or the last tick is over, the connection fails, or a signal comes.

    After a remake it gets ready again, and plays the next match.
    """
    client = udp_client.client
    signals: list[int] = []
    ready_for = remade = match_id = None
    playing_at = 0.0
    for request in (signal.SIGINT, signal.SIGTERM):  # noted, so that no tick is left half run
        signal.signal(request, lambda number, _: signals.append(number))
    client.connection.match_timeout_s = TIMEOUT_S
    if not client.mods.accepts_any:
        _use_stored_mods_only_in_a_match(client)
    while not (client.finished or client.phase is Phase.FAILED or signals):
        udp_client.wait()
        udp_client.pump()
        me, room, mods = client.me, client.room, client.mods
        if mods.offer and mods.missing and not (mods.accepts_any or client.failure):
            mod = f"{mods.offer.name!r} ({mods.offer.size_text})"
            cause = (
                f"the rules differ: the room plays the mod {mod}; add --accept-mod to receive it"
            )
            client.connection.failure = cause
        if get_ready and room and room.revision != ready_for and me and me.seat is not None:
            client.send(Pick(me.seat // TEAM_SIZE, me.hero, ready=True, spell=me.spell))
            ready_for = room.revision  # a change of the options takes the mark back
        if any(_is_remake(it) for it in client.take_notifications()):
            remade, get_ready, ready_for, match_id = client.match, True, None, None
        if client.match and client.match is not remade:
            match_id = match_id or client.match.header.match_id
            if client.match.header.match_id != match_id:
                client.connection.failure = "the room plays another match: ours ended without us"
        if client.match is remade or client.phase is not Phase.LOBBY or client.finished:
            playing_at = client.connection.heard_at
        elif client.connection.heard_at - playing_at > NOTICE_S:
            client.connection.failure = "the room is back in its lobby: the match ended without us"
    udp_client.linger()


def _is_remake(notification: Notification) -> bool:
    return isinstance(notification, Notice) and notification.kind is NoticeKind.REMADE


def _use_stored_mods_only_in_a_match(client: Client) -> None:
    """So a script can return to its match, but what it starts does not depend on what is stored."""
    find = client.mods.find_stored
    client.mods.find_stored = lambda info: (
        find(info) if client.room and client.room.phase is not RoomPhase.LOBBY else None
    )
