"""SDL's text input, and the input method (IME) that comes with it."""

import pygame

from game.ui.window import Display


class TextInput:
    """On only while a text field has the focus, because an input method swallows letter keys."""

    def __init__(self, display: Display) -> None:
        self._display = display
        self.field: pygame.Rect | None = None
        self.composition = ""  # what the input method has taken in but not yet committed
        self._apply()

    def focus(self, field: pygame.Rect | None) -> None:
        if field == self.field:
            return
        if self.composition and field is not None:
            pygame.key.stop_text_input()  # which discards what was meant for the other field
        self.field, self.composition = field, ""
        self._apply()

    def consumes(self, event: pygame.Event) -> bool:
        """Call it for every event. True for a key press that belongs to the input method, which
        macOS reports too: in a composition, Backspace, Esc and Enter act on nothing else."""
        if event.type == pygame.WINDOWFOCUSGAINED:
            self._apply()  # on Windows, SDL switches the input method only of a focused window
        elif event.type == pygame.TEXTEDITING and self.field:
            self.composition = event.text
        elif event.type in (pygame.TEXTINPUT, pygame.WINDOWFOCUSLOST):
            self.composition = ""
        return event.type == pygame.KEYDOWN and bool(self.composition)

    def _apply(self) -> None:
        if self.field is None:
            pygame.key.stop_text_input()
        else:
            corner, size = map(self._display.to_window_units, (self.field.topleft, self.field.size))
            pygame.key.set_text_input_rect((corner, size))
            pygame.key.start_text_input()
