import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SOURCES = {
    path.name for top in ("game", "server", "tools", "tests") for path in (ROOT / top).rglob("*.py")
}


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda p: p.name
)
def test_every_file_that_a_page_names_exists(page):
    text = page.read_text("utf-8")
    paths = re.findall(r"`((?:game|server|tools|tests|assets|docs)/[a-z_\d./-]+)`", text)
    links = re.findall(r"\]\(([\w./-]+)", text)
    missing = [path for path in paths if not (ROOT / path).exists()]
    missing += [link for link in links if not (page.parent / link).exists()]
    missing += sorted(set(re.findall(r"`(\w+\.py)`", text)) - SOURCES - {"run.py"})
    assert missing == []
