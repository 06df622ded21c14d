import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SOURCES = {
    path.name for top in ("game", "server", "tools", "tests") for path in (ROOT / top).rglob("*.py")
}
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda p: p.name)
def test_every_heading_that_a_page_links_to_exists(page):
    links = re.findall(r"\]\(([\w./-]*)#([^)]+)\)", page.read_text("utf-8"))
    assert [it for it in links if it[1] not in anchors(page.parent / (it[0] or page.name))] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda p: p.name)
def test_every_file_that_a_page_names_exists(page):
    text = page.read_text("utf-8")
    paths = re.findall(r"`((?:game|server|tools|tests|assets|docs)/[a-z_\d./-]+)`", text)
    links = re.findall(r"\]\(([\w./-]+)", text)
    missing = [path for path in paths if not (ROOT / path).exists()]
    missing += [link for link in links if not (page.parent / link).exists()]
    missing += sorted(set(re.findall(r"`(\w+\.py)`", text)) - SOURCES - {"run.py"})
    assert missing == []
