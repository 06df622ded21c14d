import pytest

from game.logic.rules import load_rules
from game.ui.search import best_match, matches

RULES = load_rules()


@pytest.mark.parametrize(
    ("query", "best"),
    [
        ("horn", "war_horn"),  # and not Thorn Plate
        (" KINGS  edge", "kings_edge"),
        ("giant\u2019s", "giants_heart"),
        ("\uff52\uff55\uff42\uff59", "ruby"),
        ("沙漏", "hourglass"),
        ("tenacity", "steady_treads"),
    ],
)
def test_a_query_finds_its_item_however_it_is_typed(query, best):
    found = [key for key in RULES.items if matches(RULES, key, query)]
    assert best_match(RULES, found, query) == best


def test_a_hero_is_found_by_role_and_by_ability_and_a_query_is_no_pattern():
    assert matches(RULES, "ignis", "mage fireball")
    assert not matches(RULES, "wren", "mage") and not matches(RULES, "wren", ".*")
