"""A player's spell, from the lobby or the command line to every copy of the match."""

import pytest

from game.client.client import Phase
from game.client.join_request import check_picks
from game.errors import LanestepError
from game.logic.rules import load_rules
from game.protocol.messages import Pick
from tests.network import enter, send
from tools.simnet.network import VirtualNetwork


def spells(node):
    match = node.client.match
    heroes = match.world.heroes if match.world else match.scene(match.tick).heroes
    return {hero.seat: hero.spell for hero in heroes}


@pytest.mark.parametrize("sync", ["optimistic", "state"])
def test_spells_reach_the_match_and_outlast_a_restart_and_a_rejoin(tmp_path, sync):
    network = VirtualNetwork(home=tmp_path)
    ann = enter(network, "Ann", spell=" Smite ", sync=sync)
    bob, cat = enter(network, "Bob"), enter(network, "Cat")
    assert [member.spell for member in cat.client.room.members] == ["smite", "", ""]
    send(ann, Pick(0, "wren", True, spell=ann.client.me.spell))
    send(bob, Pick(1, "ursk", True, spell="purify"))
    send(cat, Pick(0, "ursk", True, spell="blink"), then_s=2)
    chosen = spells(ann)
    assert [chosen[seat] for seat in (0, 5, 1)] == ["smite", "purify", "heal"]
    ann.dead = True
    network.kill_relay()
    network.start_relay()
    again = enter(network, "Ann", spell="sprint")
    assert network.run(10, until=lambda: again.client.phase is Phase.LIVE)
    assert spells(again) == chosen
    network.kill_relay()


def test_an_unknown_spell_is_refused_with_the_choices():
    with pytest.raises(LanestepError, match="no spell 'blink': choose from heal, scorch"):
        check_picks("", "blink", load_rules())
