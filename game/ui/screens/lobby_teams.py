"""The lobby's two teams: each seat's player or bot, and the team's handicap and bans."""

from functools import partial
from typing import get_args

from game.protocol.limits import BotLevel
from game.protocol.match_options import EmptySeat
from game.protocol.messages import Kick, MemberInfo
from game.render import palette
from game.ui.canvas import Box
from game.ui.screens.hero_picker import draw_portrait, hero_name
from game.ui.screens.lobby_state import LobbyState
from game.ui.screens.room_chat import RoomPage
from game.ui.screens.spell_picker import spell_of
from game.version import TEAM_SIZE

COLUMNS = (20, 962)  # each team's left edge
COLUMN_WIDTH = 298
_SEAT_PITCH = 60


def seat_box(seat: int) -> Box:
    team, row = divmod(seat, TEAM_SIZE)
    return COLUMNS[team] + 10, 126 + row * _SEAT_PITCH, COLUMN_WIDTH - 20, _SEAT_PITCH - 5


def compose_team(page: RoomPage, lobby: LobbyState, team: int) -> None:
    canvas, text, left, room = page.canvas, page.app.text, COLUMNS[team], lobby.room
    canvas.panel((left, 76, COLUMN_WIDTH, 358))
    percent = room.options.handicap_percent[team]
    at = (left + 14, 94 if percent else 101)
    canvas.text(text(f"common.team_{team}"), at, 19, palette.TEAM[team], bold=True)
    if percent:
        words = text("options.handicap_of", percent=percent)
        canvas.text(words, (left + 14, 114), 12, palette.WARNING)
    seated = {player.seat: player for player in lobby.players}
    seats, own_seat = range(team * TEAM_SIZE, (team + 1) * TEAM_SIZE), lobby.me.seat
    if room.draft:
        _bans(page, lobby, team)
    elif own_seat not in (None, *seats) and set(room.options.open_seats(team)) - seated.keys():
        move = partial(lobby.pick, team=team)
        page.button(f"team.{team}", (left + 158, 86, 130, 30), "lobby.move", move, "plain")
    for seat in seats:
        if seat in seated:
            _player(page, lobby, seated[seat], team, seat_box(seat))
        else:
            _empty_seat(page, lobby, seat)


def kick_button(page: RoomPage, member: MemberInfo, box: Box) -> None:
    kick = partial(page.client.send, Kick(member.id))
    page.button(f"kick.{member.id}", box, "lobby.kick", kick, "small")


def _bans(page: RoomPage, lobby: LobbyState, team: int) -> None:
    canvas, draft = page.canvas, lobby.room.draft
    assert draft
    bans = [turn for turn in draft.done + draft.ahead if turn.ban and turn.team == team]
    left = COLUMNS[team] + COLUMN_WIDTH - 6 - 38 * len(bans)
    if bans:
        at = (left - 8, 101)
        canvas.text(page.app.text("draft.bans"), at, 13, palette.TEXT_DIM, anchor="midright")
    for place, turn in enumerate(bans):
        box = (left + 38 * place, 84, 34, 34)
        canvas.plate(box, palette.BACKDROP, 200, palette.BORDER, radius=1)
        if turn.hero:
            draw_portrait(canvas, page.client.rules, turn.hero, team, box)
            canvas.icon("cross", (box[0] + 26, 110), 18)


def _player(page: RoomPage, lobby: LobbyState, member: MemberInfo, team: int, box: Box) -> None:
    canvas, text, room, rules = page.canvas, page.app.text, lobby.room, page.client.rules
    left, top, width, _ = box
    hero = "" if room.options.random_heroes else member.hero
    turn = room.draft.ahead[0] if room.draft and room.draft.ahead[0].member == member.id else None
    settled = lobby.has_picked(member) if room.draft else member.ready
    tint = palette.mix(palette.PANEL, palette.TEAM_DARK[team], 0.9 if turn else 0.45)
    canvas.plate(box, tint, border=palette.GOLD if member.id == lobby.me.id else None)
    draw_portrait(canvas, rules, hero, team, (left + 4, top + 4, 47, 47))
    if room.draft and not settled:
        canvas.plate((left + 4, top + 4, 47, 47), palette.BACKDROP, 130, radius=1)
    canvas.icon(spell_of(rules, member.spell), (left + 48, top + 43), 20)
    taken = canvas.text(member.name, (left + 62, top + 17), 16, bold=True, width=140)
    if member.id == room.owner and page.chat:
        canvas.icon("crown", (left + 75 + taken, top + 17), 17)
    words, colour = hero_name(page.app, rules, hero), palette.TEAM_LIGHT[team]
    if turn:
        words, colour = text("draft.banning" if turn.ban else "draft.picking"), palette.GOLD
    elif room.mod and member.lacks_mod:
        words, colour = text("lobby.lacks_mod"), palette.WARNING
    elif lobby.same_hero(member, hero):
        words, colour = text("lobby.twice", hero=words), palette.WARNING
    canvas.text(words, (left + 62, top + 39), 13, colour, width=110)
    if page.chat and member.rtt_ms:  # which is 0 until it is measured
        colour = palette.WARNING if member.lagging else palette.TEXT_DIM
        at = (left + width - 62, top + 39)
        canvas.text(f"{member.rtt_ms} ms", at, 12, colour, anchor="midright")
    if lobby.owns and member.id != room.owner:
        kick_button(page, member, (left + width - 56, top + 29, 50, 22))
        if settled:
            canvas.icon("check", (left + width - 31, top + 15), 22)
    elif settled:
        canvas.icon("check", (left + width - 31, top + 27), 28)


def _empty_seat(page: RoomPage, lobby: LobbyState, seat: int) -> None:
    """The owner's choices show only under the mouse, so that ten seats are not forty buttons."""
    canvas, text, room = page.canvas, page.app.text, lobby.room
    left, top, width, _ = box = seat_box(seat)
    kind = room.bot_level if room.options.seats[seat] == "bot" else room.options.seats[seat]
    editable = lobby.owns and not room.draft
    canvas.plate(box, palette.BACKDROP, 50 if kind == "closed" else 130)
    if editable and page.widgets.hovers(box):
        last = room.options.open_seats(seat // TEAM_SIZE) == [seat]
        kinds = get_args(BotLevel) if last else (*get_args(BotLevel), "closed")
        labels = {it: text(f"lobby.{it}") for it in kinds}
        place, choose = (left + 4, top + 12, width - 8, 31), partial(_set_seat, lobby, seat)
        page.widgets.choice(f"seat.{seat}", place, labels, kind, choose)
        return
    if kind == "closed":
        canvas.text(text("lobby.closed"), (left + 62, top + 27), 15, palette.BORDER)
    else:
        canvas.icon("bot", (left + 28, top + 27), 26)
        words = text("lobby.bot", level=text(f"lobby.{kind}"))
        canvas.text(words, (left + 62, top + 27), 15, palette.TEXT_DIM)
    if editable:
        at = (left + width - 12, top + 27)
        canvas.text(text("lobby.change"), at, 12, palette.BORDER, anchor="midright")


def _set_seat(lobby: LobbyState, seat: int, kind: EmptySeat) -> None:
    seats = list(lobby.room.options.seats)
    seats[seat] = "bot" if kind == lobby.room.bot_level else kind
    lobby.set_options(seats=tuple(seats))
