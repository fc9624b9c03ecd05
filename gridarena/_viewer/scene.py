"""What an engine gives the viewer: a picture of a game, and a person's controls over it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from gridarena._base.errors import InputError, one_of
from gridarena._viewer.paint import Colour, Point, pygame

Cell: TypeAlias = tuple[int, int]
Fact: TypeAlias = tuple[str, str]
GLOBAL_VIEW = "global"


class LegalAction(NamedTuple):
    """A legal action."""

    label: str
    colour: Colour
    """Of its kind."""
    cell: Cell | None
    probability: float | None = None


@dataclass(frozen=True)
class UnitReport:
    """On one unit."""

    title: str
    cell: Cell
    facts: Sequence[Fact] = ()
    heading: str = ""
    choices: Sequence[LegalAction] = ()
    layers: Sequence[tuple[str, Sequence[Fact]]] = ()
    """A title and facts for everything else on its cell, from the top down."""


class Button(NamedTuple):
    key: str
    label: str
    press: Callable[[], object]
    enabled: bool = True
    chosen: bool = False
    icon: pygame.Surface | None = None


class Scene(ABC):
    """Points are pixels of the surface that was painted last."""

    views: Sequence[str]
    """Whose eyes it can be seen through: GLOBAL_VIEW, and players by their numbers."""
    view = GLOBAL_VIEW
    styles: Sequence[str] = ()
    """The ways in which it can be drawn, if there is a choice."""
    style = ""
    about = ""
    """What the game is about, in a sentence."""

    def choose(self, view: str | None, style: str | None) -> None:
        if view is not None:
            self.view = one_of("view", view, self.views)
        if style is not None and not self.styles:
            raise InputError("Only grid games have observers to draw with. Leave out --observer.")
        if style is not None:
            self.style = one_of("observer", style, self.styles)

    @abstractmethod
    def shape(self, longest_side: int) -> tuple[int, int]:
        """A size of picture that wastes little room."""

    @abstractmethod
    def paint(self, surface: pygame.Surface, fraction: float) -> None:
        """Fills it. `fraction` is the part of the next step that has gone by."""

    @abstractmethod
    def cell_at(self, point: Point) -> Cell | None: ...

    @abstractmethod
    def outline(self, cell: Cell) -> Sequence[Point] | None:
        """None if the cell is not in the picture."""

    @abstractmethod
    def report(self, cell: Cell | None) -> UnitReport | None:
        """On the unit there. With no cell, on any that is the obvious one."""

    @abstractmethod
    def facts(self) -> Sequence[Fact]:
        """About the whole game, beyond those in the picture."""

    @abstractmethod
    def summary(self) -> str:
        """The score or the result in a few words, for the window's title."""


class Controls(ABC):
    """Keys have pygame's names."""

    help: Sequence[Fact]
    takes_turns = False
    """Whether the game should wait for the person, unless told to run."""
    has_order = False
    """Whether an order is waiting, for which even a paused game takes a step."""

    @abstractmethod
    def status(self) -> str: ...

    def selection(self) -> str:
        """The selected units in a few words, for the window's title."""
        return ""

    @abstractmethod
    def buttons(self) -> Sequence[Button]: ...

    @abstractmethod
    def press(self, key: str, shift: bool) -> None:
        """A key that belongs neither to the viewer nor to a button."""

    @abstractmethod
    def click(self, point: Point, right: bool, shift: bool) -> None: ...

    def drag(self, box: pygame.Rect, shift: bool) -> None:
        self.click(box.center, False, shift)

    @abstractmethod
    def paint(self, surface: pygame.Surface, pointer: Point | None) -> None:
        """Over the scene."""
