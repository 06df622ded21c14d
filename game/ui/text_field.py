"""pygame_gui's line of editable text, with this game's fallback fonts, shortcuts and clipboard."""

import unicodedata

import pygame
from pygame_gui import UIManager
from pygame_gui.core.gui_font_pygame import GUIFontPygame
from pygame_gui.elements import UITextEntryLine

from game.ui.clipboard import copy_text, pasted_text
from game.ui.fonts import font, font_path, plain, render_text
from game.ui.keys import shortcut_letter


class TextField(UITextEntryLine):
    def __init__(self, rect: pygame.Rect, gui: UIManager, limit: int, secret: bool) -> None:
        super().__init__(rect, gui)
        self.paste_text_enabled = False  # `process_event` pastes
        self.set_text_length_limit(limit)
        self.set_text_hidden(secret)  # type: ignore[no-untyped-call]

    def rebuild(self) -> None:
        if self.font and not isinstance(self.font, _FallbackFont):
            self.font = _FallbackFont(font_path(bold=False), self.font.get_point_size())
        super().rebuild()  # type: ignore[no-untyped-call]

    def process_event(self, event: pygame.Event) -> bool:
        if not self.is_focused:
            return super().process_event(event)
        match shortcut_letter(event):
            case "a":
                event = pygame.Event(pygame.KEYDOWN, key=pygame.K_a, mod=pygame.KMOD_CTRL)
            case "c" | "x" as letter:
                selected = self.text[slice(*sorted(self.select_range))]
                copied = selected and not self.is_text_hidden and copy_text(selected)
                if letter == "c" or not copied:  # a cut that was not copied would lose the text
                    return True
                event = pygame.Event(pygame.KEYDOWN, key=pygame.K_DELETE, mod=0)
            case "v":
                event = pygame.Event(pygame.TEXTINPUT, text=pasted_text())
        if event.type == pygame.TEXTINPUT:
            text = unicodedata.normalize("NFC", plain(event.text))[: self.length_limit]
            event = pygame.Event(pygame.TEXTINPUT, text=text)
        return super().process_event(event)


class _FallbackFont(GUIFontPygame):
    """Draws each character by itself, in the face that has it. So the width of a prefix, by which
    the caret is placed, does not depend on what follows it."""

    def get_rect(self, text: str) -> pygame.Rect:
        main = font(self.point_size)
        width = sum(render_text(letter, self.point_size, "white").width for letter in text)
        return pygame.Rect(0, main.get_ascent(), width, main.size("x")[1])

    def get_metrics(self, text: str) -> list[tuple[int, int, int, int, int]]:
        """The field drops a character that has none, and a password may hold any character."""
        rects = map(self.get_rect, text)
        return [(0, rect.width, 0, rect.top, rect.width) for rect in rects]

    def render_premul_to(
        self,
        text: str,
        text_colour: pygame.Color,
        surf_size: tuple[int, int],
        surf_position: tuple[int, int],
    ) -> pygame.Surface:
        line = pygame.Surface(surf_size, pygame.SRCALPHA)
        x, y = surf_position[0], surf_position[1] - font(self.point_size).get_ascent()
        for letter in text:
            image = render_text(letter, self.point_size, text_colour.hex)
            line.blit(image, (x, y))
            x += image.width
        return line.premul_alpha()
