"""What the decoder gives is exactly what the encoder was given."""

import pytest

from game.logic.model.team_view import team_view
from game.logic.rules import load_rules
from game.logic.scene_builder import build_scene
from game.logic.tick import step
from game.view_codec.decoder import ViewDecoder
from game.view_codec.encoder import ViewEncoder
from tools.simulate import play_match


@pytest.mark.parametrize("team", [0, None])
def test_every_view_of_a_match_is_decoded_exactly(team):
    rules = load_rules()
    world = play_match(rules, 1, 300)
    encoder, decoder = ViewEncoder(rules, team), ViewDecoder(rules, team)
    for _ in range(30):
        view = team_view(build_scene(world, step(world, ())), team)
        assert decoder.decode(encoder.encode(view)) == view
        assert ViewDecoder(rules, team).decode(encoder.full_view()) == view
