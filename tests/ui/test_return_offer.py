from concurrent.futures import Future

import pytest

from game.client.io.stored_seats import claim_seat
from game.client.join_request import JoinRequest


@pytest.mark.parametrize("answers_late", [False, True])
def test_a_match_that_is_over_is_not_offered(start_game, monkeypatch, answers_late):
    seat, over = claim_seat("relay:1", JoinRequest("Ann")), Future()
    seat.update(in_match=True, relay_key=b"key")
    seat.release()
    monkeypatch.setattr("game.ui.navigator.probe_match", lambda left: over)
    if not answers_late:
        over.set_result(True)
    player = start_game()
    if answers_late:
        assert "return" in player.widgets
        over.set_result(True)
        next(player.app.background_task, None)
        player.run_frames()
    assert "return" not in player.widgets
