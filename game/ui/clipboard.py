"""The system clipboard. On Windows every use of it fails while another program has it open."""

import pygame


def copy_text(text: str) -> bool:
    """Returns whether the clipboard took it."""
    try:
        pygame.scrap.put_text(text)
    except pygame.error:
        return False
    return True


def pasted_text() -> str:
    """Empty if the clipboard is busy, or holds something that is not text."""
    try:
        return pygame.scrap.get_text()
    except (pygame.error, UnicodeDecodeError):
        return ""
