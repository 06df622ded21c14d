"""The main loop. Each frame updates the screens, builds their views, and then draws them."""

import contextlib
import gc
import time
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple, Protocol

import pygame

from game.audio.soundscape import Soundscape
from game.io.home import home_folder
from game.render.backends.interface import BackendName
from game.render.draw_list import DrawList
from game.render.image_cache import IMAGE_CACHE
from game.ui.event_reader import EventReader
from game.ui.keys import side_button_as_key
from game.ui.settings import VOLUMES, Language, Settings
from game.ui.settings_store import SettingsStore
from game.ui.text_input import TextInput
from game.ui.texts import translate
from game.ui.window import Display

MOUSE_EVENTS = (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP)
GAMEPAD_DEVICE_EVENTS = (pygame.CONTROLLERDEVICEADDED, pygame.CONTROLLERDEVICEREMOVED)
# A tiling window manager ignores the window's minimum size. A window below this shows a part.
_SMALLEST_LAYOUT = (640, 360)
_NEVER = 2**30


class Screen(Protocol):
    """One layer of the window. A covered screen is still updated and drawn."""

    def layout(self, size: tuple[int, int]) -> None:
        """Called before the first frame, and again when the size, the language or the HUD scale
        has changed, or a screen above this one has closed."""

    def handle(self, event: pygame.Event) -> None:
        """Only the top screen gets events, but all hear of a gamepad being plugged in or out.
        Being covered arrives as WINDOWFOCUSLOST."""

    def update(self) -> None:
        """Acts on held input and on timers. What it sends leaves in this frame."""

    def build_view(self) -> None:
        """Takes this frame's view and advances all that follows from it: camera, HUD, sound."""

    def draw(self, frame: DrawList) -> None:
        """Only lists what to paint. It sends and advances nothing, so it may be repeated."""

    def close(self) -> None: ...


class NetworkTask(Protocol):
    """A connection, or an attempt at one. The app pumps it, so that no screen can starve it."""

    def pump(self) -> None: ...

    def keep_alive(self) -> None:
        """Runs in place of `pump`, in another thread, while the window is held."""

    def close(self) -> None: ...


MakeScreen = Callable[["App", Callable[[], None]], Screen]  # given the way to leave it


class MatchExits(NamedTuple):
    """Callbacks that leave or cover the match screen."""

    settings: Callable[[], None]  # opens them above the running match
    result: Callable[[], None]  # once the player has seen who won
    leave: Callable[[], None]


class App:
    """The window, the stack of screens, the settings and the network task that outlives screens."""

    def __init__(
        self,
        size: tuple[int, int] | None = None,
        clock: Callable[[], float] = time.perf_counter,
        backend: BackendName | None = None,
    ) -> None:
        self.display = Display(size, backend)
        self.window = self.display.window
        self._events = EventReader()
        self.clock = clock
        self.now_s = clock()  # the start of this frame
        self.mouse = self.display.to_pixels(pygame.mouse.get_pos())
        self.session: NetworkTask | None = None
        self.screens: list[Screen] = []
        self.running = True
        self.background_task: Iterator[None] = iter(())  # one step of it runs after each frame
        self.size = self._layout_size()  # in pixels
        self._frame_times = pygame.Clock()
        self._due_s = 0.0  # when the next frame may start
        defaults = Settings(language=_system_language())
        self.settings_store = SettingsStore(home_folder() / "settings.json", defaults)
        if self.settings.full_screen:
            self.window.set_fullscreen(desktop=True)
        self.text_input = TextInput(self.display)

    @property
    def settings(self) -> Settings:
        return self.settings_store.settings

    @cached_property
    def sounds(self) -> Soundscape:
        return Soundscape()

    @property
    def fps(self) -> float:
        return self._frame_times.get_fps()

    def text(self, key: str, /, **values: object) -> str:
        return translate(self.settings.language, key, **values)

    def apply(self, settings: Settings) -> None:
        """Use these settings from now on, and store them if the file allows."""
        before = self.settings
        self.settings_store.change(settings, self.now_s)
        if settings.full_screen and not before.full_screen:
            self.window.set_fullscreen(desktop=True)
        elif before.full_screen and not settings.full_screen:
            self.window.set_windowed()
        self._set_volumes()
        if (settings.language, settings.hud_scale) != (before.language, before.hud_scale):
            self._lay_out()

    def show(self, screen: Screen) -> None:
        """Replace every screen with this one."""
        self._close_screens()
        self.cover(screen)
        gc.collect()

    def cover(self, screen: Screen) -> None:
        """Put a screen above the current one, which stays visible and running."""
        if self.screens:
            self.screens[-1].handle(pygame.Event(pygame.WINDOWFOCUSLOST))
        self.text_input.focus(None)
        self.screens.append(screen)
        screen.layout(self.size)

    def uncover(self) -> None:
        self.screens.pop().close()
        self.text_input.focus(None)
        self._lay_out()

    def end_session(self) -> None:
        session, self.session = self.session, None
        if session:
            session.close()

    def abandon(self) -> None:
        """After an unexpected error: drop the session and every screen, however broken they are."""
        self.background_task = iter(())
        with contextlib.suppress(Exception):
            self.end_session()
        while self.screens:
            with contextlib.suppress(Exception):
                self.screens.pop().close()

    def quit(self) -> None:
        self.running = False

    def run(self, on_error: Callable[[Exception], None] | None = None) -> None:
        """`on_error` gets whatever a frame raises, and the loop goes on if it returns."""
        IMAGE_CACHE.open(home_folder() / "cache")
        with short_collections(), contextlib.closing(IMAGE_CACHE), contextlib.closing(self):
            while self.running:
                try:
                    self._run_frames()
                except Exception as error:
                    if on_error is None:
                        raise
                    on_error(error)

    def frame(self) -> None:
        self.prepare_frame()
        self.display.present()

    def prepare_frame(self) -> None:
        """All of a frame's work but showing it, which may wait for the display."""
        self.now_s = self.clock()
        self.update()
        self.build_view()
        self.draw()

    def update(self) -> None:
        """Input comes before the network, so a click's command leaves in the same frame."""
        for event in map(side_button_as_key, self._events.read(self.session)):
            if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
                self.quit()
            if event.type == pygame.RENDER_DEVICE_RESET:
                self.display.fall_back("the graphics device was lost")
            if event.type in MOUSE_EVENTS:
                self.mouse = event.pos = self.display.to_pixels(event.pos)
            if event.type == pygame.MOUSEMOTION:
                event.rel = self.display.to_pixels(event.rel)
            if event.type in GAMEPAD_DEVICE_EVENTS:
                for screen in self.screens:
                    screen.handle(event)
            elif not self.text_input.consumes(event):
                self.screens[-1].handle(event)
        self.settings_store.update(self.now_s)
        if (size := self._layout_size()) != self.size:
            self.size = size
            self._lay_out()
        for screen in self._open_screens():
            screen.update()
        if self.session:
            self.session.pump()

    def build_view(self) -> None:
        for screen in self._open_screens():
            screen.build_view()

    def draw(self) -> None:
        frame = DrawList(self.size, on_gpu=self.display.backend.name == "texture")
        for screen in self.screens:
            screen.draw(frame)
        self.display.draw(frame)

    def close(self) -> None:
        self._close_screens()
        self.end_session()
        self._events.close()
        self.settings_store.flush()
        self.sounds.close()
        self.display.close()

    def _layout_size(self) -> tuple[int, int]:
        width, height = self.display.size
        return max(width, _SMALLEST_LAYOUT[0]), max(height, _SMALLEST_LAYOUT[1])

    def _run_frames(self) -> None:
        self.frame()
        self._set_volumes()  # opens the audio device, which the first frame need not wait for
        while self.running:
            next(self.background_task, None)
            self.sounds.update()
            self._pace()
            self.frame()

    def _pace(self) -> None:
        """Not with `Clock.tick`, which rounds to milliseconds: it turns 144 frames into 166."""
        now_s, cap = time.perf_counter(), self.settings.frame_cap
        self._due_s = max(now_s, self._due_s + 1 / cap) if cap else now_s
        time.sleep(self._due_s - now_s)
        self._frame_times.tick()

    def _set_volumes(self) -> None:
        volumes = (getattr(self.settings, key) for key in VOLUMES)
        self.sounds.set_volumes(*(percent / 100 for percent in volumes))

    def _open_screens(self) -> Iterator[Screen]:
        """Skips any screen that an earlier one closes during the iteration."""
        return (screen for screen in tuple(self.screens) if screen in self.screens)

    def _close_screens(self) -> None:
        while self.screens:
            self.screens.pop().close()

    def _lay_out(self) -> None:
        for screen in self.screens:
            screen.layout(self.size)


@contextlib.contextmanager
def short_collections() -> Iterator[None]:
    """A full garbage collection takes longer than a frame, so it is left to `App.show`, between
    screens. Young collections stay on: they look at a few thousand objects."""
    thresholds = gc.get_threshold()
    gc.set_threshold(2000, 5, _NEVER)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


def _system_language() -> Language:
    locales = pygame.system.get_pref_locales()
    return "zh" if locales and locales[0]["language"] == "zh" else "en"
