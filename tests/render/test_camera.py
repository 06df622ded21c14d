import pytest

from game.render.camera import Camera

SIZES = [(1280, 720), (1366, 768), (1920, 1080), (2560, 1440), (3840, 2160)]


@pytest.mark.parametrize("size", [*SIZES, (3440, 1440), (900, 1600)])
def test_a_pixel_maps_to_the_place_that_is_drawn_on_it(size):
    camera = Camera(size)
    camera.look_at(31_337.4, 90_001.9)
    for pixel in [(0, 0), (17, 333), (size[0] - 1, size[1] - 1)]:
        assert camera.to_screen(*camera.to_world(*pixel)) == pixel
    assert camera.to_screen(31_337.4, 90_001.9) == (size[0] // 2, size[1] // 2)


@pytest.mark.parametrize("size", SIZES)
def test_a_bigger_display_sees_no_further(size):
    left, top, right, bottom = Camera(size).bounds()
    assert (right - left, bottom - top) == pytest.approx((45_714, 25_714), rel=0.015)


def test_the_camera_stays_over_the_map():
    camera = Camera((1280, 720))
    camera.pan(-1e6, 1e6)
    assert (camera.x, camera.y) == (0, 128_000)
