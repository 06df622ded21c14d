import subprocess
import sys

import pytest

Image = pytest.importorskip("PIL.Image")


@pytest.mark.slow
def test_the_trailer_is_a_looping_animation(tmp_path):
    path = tmp_path / "new folder" / "fight.gif"
    options = ["--output", str(path), "--seconds", "0.25", "--height", "180", "--minutes", "1"]
    options += ["--fight", "1"]
    subprocess.run([sys.executable, "-m", "tools.trailer", *options], check=True)
    with Image.open(path) as gif:
        assert (gif.size, gif.n_frames, gif.info["loop"]) == ((320, 180), 5, 0)
