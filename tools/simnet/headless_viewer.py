"""A window without the pixels: it pumps a client and takes its views at the display's rate."""

import math
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from game.logic.model.commands import Command, CommandKind
from game.logic.model.scene import Point, UnitScene
from game.presentation.prediction.modes import PredictMode
from game.presentation.prediction.predicted_world import PredictionCosts
from game.presentation.prediction.whole_world import WholeWorldPredictor
from game.presentation.presenter import Presenter
from game.presentation.view import View
from game.version import TICK_RATE
from tools.simnet.network import ClientNode

FRAME_S = 1 / 60


class Step(NamedTuple):
    """What the own hero did on one drawn frame."""

    forward: float  # toward its goal, as a share of its true speed
    speed: float  # in any direction
    off_ideal_mm: float  # from where it would be with no network at all


class HeadlessViewer:
    """Pumps one node and takes a view for each frame, and keeps them all."""

    def __init__(self, node: ClientNode, predict: PredictMode, buffer_ticks: float | None = None):
        self.node = node
        self.presenter = Presenter(node.client, predict, buffer_ticks)
        self.views: list[tuple[float, View]] = []
        node.paced = True

    @property
    def costs(self) -> PredictionCosts:
        """Of the present predictor. Only one that runs the logic has any."""
        predictor = self.presenter.predictor
        return predictor.costs if isinstance(predictor, WholeWorldPredictor) else PredictionCosts()

    @property
    def predictions(self) -> Counter[bool]:
        return self.costs.verdicts

    @property
    def view(self) -> View:
        return self.views[-1][1]

    @property
    def hero(self) -> UnitScene:
        return next(unit for unit in self.view.units if unit.seat == self.view.seat)

    @property
    def place(self) -> Point:
        return self.hero.x, self.hero.y

    def frame(self, command: Command | None = None) -> None:
        self.node.network.run(FRAME_S)
        self.draw(command)

    def draw(self, command: Command | None = None) -> None:
        """A frame that takes no time. In the window's order: input, the network, the picture."""
        network = self.node.network
        if command:
            self.presenter.issue(command, network.now)
        self.node.pump()
        if view := self.presenter.view(network.now):
            self.views.append((network.now, view))

    def wait(self, seconds: float) -> None:
        for _ in range(round(seconds / FRAME_S)):
            self.frame()

    def run_to(self, goal: Point, seconds: float) -> Iterator[Step]:
        """Click on a point in a clear line, and watch for that long."""
        start = before = self.place
        stride_mm = self.view.hero(self.hero.seat).step_mm * TICK_RATE * FRAME_S
        length_mm = math.dist(start, goal)
        along = [(goal[axis] - start[axis]) / length_mm for axis in (0, 1)]
        for frame in range(1, round(seconds / FRAME_S) + 1):
            self.frame(Command(CommandKind.MOVE, *goal) if frame == 1 else None)
            place, ideal_mm = self.place, min(frame * stride_mm, length_mm)
            ideal = [start[axis] + along[axis] * ideal_mm for axis in (0, 1)]
            forward_mm = sum((place[axis] - before[axis]) * along[axis] for axis in (0, 1))
            moved_mm = math.dist(before, place)
            yield Step(forward_mm / stride_mm, moved_mm / stride_mm, math.dist(place, ideal))
            before = place
