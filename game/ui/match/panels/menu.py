"""The Esc menu, and the surrender vote that it starts."""

from enum import Enum, auto
from typing import NamedTuple

from game.logic.systems.surrender import may_vote
from game.match_time import clock_text
from game.presentation.view import View
from game.protocol.messages import MemberInfo
from game.render import palette
from game.ui.match.toolkit import skin
from game.ui.match.toolkit.canvas import RIGHT, HudCanvas
from game.ui.match.toolkit.hit_regions import UiAction, UiActionKind
from game.ui.view_queries import seconds_until, team_of

Choice = tuple[str, UiAction | None]  # a button's label, and None if it is disabled
_MOST_GUESTS = 3  # that the menu has room for


class MenuPage(Enum):
    MENU = auto()
    LEAVING = auto()
    REMAKING = auto()


class MenuContext(NamedTuple):
    """What the menu offers depends on the room."""

    paused: bool
    pauses: bool  # the menu itself has paused the match
    alone: bool  # nobody else is playing now
    remakes: bool  # the player may take the room back to its lobby
    guests: list[MemberInfo]  # whom a player could give the team's view, under state sync


class MatchMenu:
    def __init__(self) -> None:
        self.page: MenuPage | None = None
        self.voting = False

    def vote_failed(self, view: View) -> bool:
        """True once, when the own team's vote closes and the match goes on."""
        if view.seat is None:
            return False
        was_voting = self.voting
        self.voting = view.teams[team_of(view.seat)].surrender_end_tick > 0
        return was_voting and not self.voting and view.winner is None

    def may_surrender(self, view: View) -> bool:
        if view.seat is None:
            return False
        team = view.teams[team_of(view.seat)]
        return may_vote(view.seat, team.surrender_votes, team.next_surrender_tick, int(view.tick))

    def draw(self, canvas: HudCanvas, view: View, context: MenuContext) -> None:
        tr = canvas.tr
        choices: list[Choice] = [(tr("hud_menu.stay"), UiAction(UiActionKind.MENU))]
        if self.page == MenuPage.LEAVING:
            title = tr("hud_menu.leave_title")
            note = tr("hud_menu.leave_note_alone" if context.alone else "hud_menu.leave_note")
            choices.append((tr("hud_menu.leave"), UiAction(UiActionKind.LEAVE)))
        elif self.page == MenuPage.REMAKING:
            title, note = tr("hud_menu.remake_title"), tr("hud_menu.remake_note")
            choices.append((tr("hud_menu.remake"), UiAction(UiActionKind.REMAKE)))
        else:
            title, note = tr("hud_menu.paused" if context.pauses else "hud_menu.title"), ""
            choices = self._main_choices(canvas, view, context)
        height = 84 + 54 * len(choices) + 21 * len(canvas.lines(note, 15, 312) if note else ())
        canvas.region(canvas.whole)
        box = (canvas.width / 2 - 180, (canvas.height - height) / 2 - 40, 360, height)
        canvas.card(box, _paint_menu, title, note, tuple(choices))

    def draw_vote(self, canvas: HudCanvas, view: View) -> None:
        if self.voting and view.seat is not None and view.winner is None:
            team = view.teams[team_of(view.seat)]
            votes = dict(team.surrender_votes)
            left_s = seconds_until(team.surrender_end_tick, view)
            ballots = tuple(map(votes.get, team.surrender_voters))
            box = (canvas.width - 258, 316, 250, 116)
            canvas.card(box, _paint_vote, ballots, view.seat in votes, left_s)

    def _main_choices(self, canvas: HudCanvas, view: View, context: MenuContext) -> list[Choice]:
        tr = canvas.tr
        choices: list[Choice] = [(tr("hud_menu.back"), UiAction(UiActionKind.MENU))]
        choices.append((tr("hud_menu.settings"), UiAction(UiActionKind.SETTINGS)))
        if view.seat is None:
            return [*choices, (tr("hud_menu.leave"), UiAction(UiActionKind.LEAVE))]
        pause = "stay_paused" if context.pauses else "resume" if context.paused else "pause"
        choices.append((tr(f"hud_menu.{pause}"), UiAction(UiActionKind.PAUSE, pause != "resume")))
        choices.append(self._surrender(canvas, view, view.seat))
        for guest in sorted(context.guests, key=lambda it: not it.wants_seat)[:_MOST_GUESTS]:
            words = "state_sync.let_play" if guest.wants_seat else "state_sync.let_watch"
            choices.append(
                (tr(words, name=guest.name), UiAction(UiActionKind.SHARE_VIEW, guest.id))
            )
        if context.remakes:
            choices.append((tr("hud_menu.remake"), UiAction(UiActionKind.ASK_TO_REMAKE)))
        return [*choices, (tr("hud_menu.leave"), UiAction(UiActionKind.ASK_TO_LEAVE))]

    def _surrender(self, canvas: HudCanvas, view: View, seat: int) -> Choice:
        if self.may_surrender(view):
            return canvas.tr("hud_menu.surrender"), UiAction(UiActionKind.VOTE, 1)
        team = view.teams[team_of(seat)]
        if team.surrender_end_tick:  # the player has voted
            return canvas.tr("hud_menu.surrender"), None
        return canvas.tr("hud_menu.surrender_at", time=clock_text(team.next_surrender_tick)), None


def _paint_menu(card: HudCanvas, title: str, note: str, choices: tuple[Choice, ...]) -> None:
    card.plate(card.whole, alpha=252)
    card.label(title, 180, 34, 22, palette.TRIM)
    top = card.paragraph(note, 24, 58, 15, 312, palette.TEXT_DIM) + 12 if note else 68
    for index, (label, action) in enumerate(choices):
        card.button((24, top + 54 * index, 312, 44), label, action, 18, lit=index == 0)


def _paint_vote(
    card: HudCanvas, ballots: tuple[bool | None, ...], voted: bool, left_s: int
) -> None:
    card.panel(card.whole, palette.WARNING)
    card.text(card.tr("hud_vote.title"), 14, 22, 16, bold=True)
    card.text(str(left_s), 236, 22, 16, palette.TEXT_DIM, RIGHT)
    for index, ballot in enumerate(ballots):
        pitch = 226 / len(ballots)
        card.fill((14 + index * pitch, 42, pitch - 4, 20), skin.NIGHT)
        if ballot is not None:
            card.glyph("check" if ballot else "cross", 12 + (index + 0.5) * pitch, 52, 18)
    for x, word, number in ((14, "yes", 1), (128, "no", 0)):
        action = None if voted else UiAction(UiActionKind.VOTE, number)
        card.button((x, 72, 108, 32), card.tr(f"hud_vote.{word}"), action)
