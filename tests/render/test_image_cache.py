"""An image is rasterised once, and a bad cache file costs only time."""

import os
import random
import sqlite3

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


@pytest.mark.parametrize(
    "edit",
    [
        lambda figure: figure.write_text("<red/>"),  # of the same size
        lambda figure: figure.rename(figure.with_stem("other")),
        lambda figure: figure.with_stem("other").touch(),
        lambda figure: figure.unlink(),
    ],
)
def test_a_second_run_draws_nothing_until_the_art_changes(run, tmp_path, monkeypatch, edit):
    monkeypatch.setattr(image_cache, "ASSETS", tmp_path)
    figure, cache = tmp_path / "art" / "figures" / "hero.svg", tmp_path / "cache"
    figure.parent.mkdir(parents=True)
    figure.write_text("<tan/>")
    os.utime(figure, (10**9, 10**9))
    assert run(cache) == list(range(9))
    figure.with_name(".DS_Store").touch()
    assert run(cache) == []
    edit(figure)
    assert run(cache) == list(range(9))
    assert len(list(cache.iterdir())) == 1


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"not a database" * 99,
        lambda data: data[: len(data) // 2],
        lambda data: data.replace(b"packed BLOB", b"pecked BLOB"),
        lambda data: data.replace(b"CREATE TABLE", b"CREATE \xff\xfeBLE"),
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


@pytest.mark.parametrize("seed", range(10))
def test_bytes_changed_anywhere_in_the_file_never_give_a_wrong_image(run, tmp_path, seed):
    run()
    (path,) = tmp_path.iterdir()
    data, rng = bytearray(path.read_bytes()), random.Random(seed)
    for at in rng.sample([at for at, byte in enumerate(data) if byte], 4):
        data[at] = rng.randrange(256)
    path.write_bytes(data)
    run()  # which checks each image


@pytest.mark.parametrize("has_file", [True, False])
def test_past_the_limit_the_oldest_images_are_dropped(tmp_path, monkeypatch, has_file):
    monkeypatch.setattr(image_cache, "_MAX_BYTES", 1_000_000)
    cache = ImageCache()
    if has_file:
        cache.open(tmp_path)
    for number in range(600):
        cache.put(str(number), bytes(5000))
    kept = [number for number in range(600) if str(number) in cache]
    cache.close()
    assert 50 < len(kept) <= 200 and kept == list(range(kept[0], 600))
    assert sum(path.stat().st_size for path in tmp_path.iterdir()) <= 1_000_000


def test_two_windows_share_the_file_and_neither_needs_the_other_to_finish(tmp_path):
    one, other = ImageCache(), ImageCache()
    one.open(tmp_path)
    other.open(tmp_path)
    one.put("a", b"1")
    writer = sqlite3.connect(next(tmp_path.glob("*.sqlite")), isolation_level=None)
    writer.execute("BEGIN IMMEDIATE")  # as by a window that is stopped in the middle of a write
    other.put("b", b"2")
    assert (other.get("a"), other.get("b"), one.get("b")) == (b"1", b"2", None)
    writer.close()
    one.close()
    other.put("c", b"3")
    one.open(tmp_path)
    assert one.get("c") == b"3"
    one.close()
    other.close()
