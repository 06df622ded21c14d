"""Bots' callouts in the chat and on the map."""

import pytest

from game.logic.model.callouts import Phrase, PingKind
from game.logic.model.scene import Event, EventKind
from game.ui.match.hud.callouts import PingMarkers, callout_lines


def said(phrase, source=2, place=(0, 0), name="", to=0):
    return Event(EventKind.CALLOUT, source, to, *place, phrase, name, 1)


def test_bots_answer_a_ping_in_one_line_of_the_chat(start_playing):
    me = start_playing()
    me.point(me.beside(6000, -6000))
    me.press("T")
    me.wait(0.4)
    (line,) = (line for line in me.screen.panels.chat.lines if line.text == "Attacking!")
    assert line.speaker.count(",") == 3


@pytest.mark.parametrize(
    ("language", "expected"),
    [("en", "Group up and push the top lane!"), ("zh", "集合，推上路！")],
)
def test_every_phrase_has_words_and_a_lane_is_named_by_its_place(start_playing, language, expected):
    me = start_playing(language=language)
    events = [said(it, place=(40_000, 11_000), name="tortoise", to=1) for it in Phrase]
    lines = list(callout_lines(me.renderer.hud(me.screen.view._replace(events=tuple(events)))))
    assert len({line.text for line in lines}) == len(Phrase)
    assert not any("hud_callout" in line.text or "{" in line.text for line in lines)
    assert lines[Phrase.PUSH].text == expected


def test_a_call_marks_its_place_for_a_while_and_not_for_one_who_sees_both_teams(start_playing):
    events = said(Phrase.DEFEND_BASE, place=(5, 6)), said(Phrase.HURT)
    view, markers = start_playing().screen.view._replace(events=events), PingMarkers()
    markers.update(view._replace(team=None))
    assert markers.shown(view) == []
    markers.update(view)
    assert markers.shown(view) == [((5, 6), 0, PingKind.HELP)]
    markers.update(later := view._replace(events=(), tick=view.tick + 46))
    assert markers.shown(later) == []
