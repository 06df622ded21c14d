"""The draft: the teams ban in turn, and then their players pick in snake order, each on a timer."""

from itertools import zip_longest

from msgspec import Struct
from msgspec.structs import replace

from game.protocol.draft import DraftOptions, DraftState, DraftTurn, unavailable
from game.protocol.messages import LockIn
from game.version import TICK_RATE
from server.session.roster import Member, Roster


class Draft(Struct):
    """Only people take turns. Bots get their heroes afterwards, from those that are left."""

    options: DraftOptions
    ahead: tuple[DraftTurn, ...]
    done: tuple[DraftTurn, ...] = ()
    turn_ticks: int = 0  # that the current turn has lasted

    @classmethod
    def begin(cls, options: DraftOptions, roster: Roster, first_team: int) -> "Draft":
        players = [player for player in roster.players if not player.skipped]
        teams = [[p for p in players if p.team == team] for team in (first_team, 1 - first_team)]
        rounds = range(options.bans_each)
        bans = [_turn(team[-1 - n % len(team)], ban=True) for n in rounds for team in teams if team]
        pairs = (pair[::-1] if n % 2 else pair for n, pair in enumerate(zip_longest(*teams)))
        picks = [_turn(player, ban=False) for pair in pairs for player in pair if player]
        return cls(options, (*bans, *picks))

    @property
    def banned(self) -> tuple[str, ...]:
        return tuple(turn.hero for turn in self.done if turn.ban and turn.hero)

    def has_picked(self, player: Member) -> bool:
        return any(turn.member == player.id and not turn.ban for turn in self.done)

    def allowed_hero(self, player: Member) -> str:
        """The hero that the player has chosen without locking it in, if it is still free."""
        return "" if player.hero in self._unavailable(player) else player.hero

    def state(self) -> DraftState:
        return DraftState(self.done, self.ahead, self.options.turn_s - self.turn_ticks // TICK_RATE)

    def follow_roster(self, roster: Roster) -> None:
        """Whoever has left loses their turns and frees their pick. A newcomer picks last."""
        seated = {player.id for player in roster.players}
        before = self.ahead
        self.done = tuple(
            turn if turn.ban or turn.member in seated else replace(turn, hero="")
            for turn in self.done
        )
        self.ahead = tuple(turn for turn in self.ahead if turn.member in seated)
        listed = {turn.member for turn in self.done + self.ahead}
        newcomers = (p for p in roster.players if p.id not in listed and not p.skipped)
        self.ahead += tuple(_turn(player, ban=False) for player in newcomers)
        if self.ahead[:1] != before[:1]:
            self.turn_ticks = 0
        roster.changed |= self.ahead != before

    def lock_in(self, roster: Roster, player: Member, choice: LockIn) -> None:
        """The turn's number keeps a late or repeated message from being taken for the next turn."""
        own_turn = choice.turn == len(self.done) and self.ahead[0].member == player.id
        if own_turn and choice.hero not in self._unavailable(player):
            self._end_turn(roster, player, choice.hero)

    def tick(self, roster: Roster) -> None:
        self.turn_ticks += 1
        roster.changed |= self.turn_ticks % TICK_RATE == 0
        if self.turn_ticks >= self.options.turn_s * TICK_RATE:
            turn = self.ahead[0]
            player = next(player for player in roster if player.id == turn.member)
            self._end_turn(roster, player, "" if turn.ban else self.allowed_hero(player))

    def _unavailable(self, player: Member) -> set[str]:
        assert player.team is not None
        return unavailable(self.options, self.done, player.team)

    def _end_turn(self, roster: Roster, player: Member, hero: str) -> None:
        turn, self.ahead = self.ahead[0], self.ahead[1:]
        self.done += (replace(turn, hero=hero),)
        self.turn_ticks, roster.changed = 0, True
        if not turn.ban:
            player.hero = hero
        for other in roster.players:
            if not self.has_picked(other):
                other.hero = self.allowed_hero(other)


def _turn(player: Member, ban: bool) -> DraftTurn:
    assert player.team is not None
    return DraftTurn(player.id, player.team, ban)
