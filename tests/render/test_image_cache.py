"""An image is rasterised once, and a bad cache file costs only time."""

import pygame
import pytest

from game.render import image_cache, sprite_store
from game.render.image_cache import ImageCache
from game.render.sprite_store import Sprite, SpriteStore


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Gets nine images twice, as a new process would, and returns those that it had to draw."""

    def draw(shade):
        drawn.append(shade)
        image = pygame.Surface((40, 30), pygame.SRCALPHA * (shade % 2), 32)
        image.fill((shade, 2, 3, 4))
        return Sprite(image, (-shade, 5))

    def run_(folder=tmp_path):
        drawn.clear()
        monkeypatch.setattr(sprite_store, "IMAGE_CACHE", cache := ImageCache())
        cache.open(folder)
        store = SpriteStore("test", draw, keep=3)
        for shade in [*range(9), *range(9)]:
            image, anchor = store.get(shade)
            assert image.get_at((5, 5)) == (shade, 2, 3, 4 if shade % 2 else 255)
            assert anchor == (-shade, 5)
        assert len(list(filter(store.peek, range(9)))) == 3
        cache.close()
        return list(drawn)

    drawn = []
    return run_


def test_a_second_run_draws_nothing_until_the_art_changes(run, tmp_path, monkeypatch):
    assert [run(), run()] == [list(range(9)), []]
    monkeypatch.setattr(image_cache, "_art_fingerprint", lambda: "other")
    assert run() == list(range(9))
    assert [path.name for path in tmp_path.iterdir()] == ["images-other.sqlite"]


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"not a database" * 99,
        lambda data: data[: len(data) // 2],
        lambda data: data.replace(b"\x02\x03", b"\x07\x07").replace(b"\x03\x02", b"\x07\x07"),
    ],
)
def test_a_damaged_file_is_filled_again(run, tmp_path, damage):
    run()
    (path,) = tmp_path.iterdir()
    path.write_bytes(damage(path.read_bytes()))
    assert run()
    run()
    assert run() == []


def test_without_a_folder_to_write_in_each_image_is_still_drawn_once(run, tmp_path):
    (tmp_path / "file").touch()
    assert run(tmp_path / "file" / "cache") == list(range(9))
