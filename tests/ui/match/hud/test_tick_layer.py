from game.render.draw_list import DrawList
from game.ui.match.toolkit.canvas import HudCanvas, HudFrame
from game.ui.match.toolkit.tick_layer import TickLayer
from tests.render.scenes import view


def test_a_layer_is_listed_once_a_tick_at_its_phase_and_shown_in_every_frame():
    canvas, listed = HudCanvas((160, 90), 1, "en"), []
    layer = TickLayer(canvas, 0.5)

    def paint(hud):
        listed.append(hud.view.tick)
        hud.canvas.fill((0, 0, 9, 9), (255, 0, 0))
        hud.canvas.region((0, 0, 9, 9))

    def draw(tick, chosen=None):
        canvas.begin(DrawList((160, 90)))
        layer.draw(HudFrame(canvas, None, view(tick), ()), paint, chosen)
        assert len(canvas.frame.items) == len(canvas.regions) == 1

    for quarter in range(8):
        draw(10 + quarter / 4)
    assert listed == [10, 10.5, 11.5]
    draw(12, chosen=3)
    draw(12, chosen=3)  # paused
    assert listed[3:] == [12, 12]
