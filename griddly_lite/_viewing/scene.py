"""A grid game on the screen, live or replayed."""

import textwrap
from collections.abc import Callable, Sequence

from gridarena._core.batch import Array
from gridarena._viewer.paint import (
    BACKGROUND,
    BLUE,
    GREEN,
    INK,
    MUTED,
    ORANGE,
    PINK,
    RED,
    YELLOW,
    Point,
    pygame,
    surface_of,
)
from gridarena._viewer.scene import GLOBAL_VIEW, Cell, Fact, LegalAction, Scene, UnitReport
from griddly_lite._drawing.frames import Frame
from griddly_lite._runtime.position import Position, Thing
from griddly_lite._sim.batch import GridBatch
from griddly_lite._viewing.moves import Move, avatar_of, moves_of
from griddly_lite._viewing.panel import ScorePanel

Explainer = Callable[[int], tuple[Array, float] | None]
"""For a seat that a policy plays: its probabilities, shaped like the joint mask, and its value."""

KIND_COLOURS = (INK, PINK, GREEN, RED, YELLOW, BLUE, ORANGE)
_MOST_NAMED_PLAYERS, _MOST_GLOBALS = 4, 12


class GridScene(Scene):
    """It keeps what it last read, so that a game whose rules have failed stays on the screen."""

    def __init__(
        self, batch: GridBatch, names: Sequence[str], explain: Explainer = lambda seat: None
    ) -> None:
        self._batch, self._names, self._explain = batch, names, explain
        self.rules = batch.options.game.rules
        self.about = textwrap.shorten(str(self.rules.document.environment.description), 200)
        self.views = [GLOBAL_VIEW, *map(str, range(self.rules.players))]
        styles = batch.picture_observers
        self.style, self.styles = styles[0], styles if len(styles) > 1 else ()
        self._panel = ScorePanel(self.rules.name, names, batch.owner_colours[1:])
        self.frame: Frame | None = None
        self._state = b""
        self._shown: object = None
        self._corner = 0, 0
        self._catch_up()

    @property
    def position(self) -> Position:
        self._catch_up()
        return self._position

    def is_legal(self, seat: int, move: Move) -> bool:
        self._catch_up()
        return bool(self._masks[seat][move.action])

    def things_at(self, cell: Cell | None) -> list[Thing]:
        """From the top down."""
        types, layers = list(self.rules.types.values()), self._batch.plan.tables.symbols.layers
        things = [thing for thing in self.position.on_grid if (thing.x, thing.y) == cell]
        return sorted(things, key=lambda thing: -layers[types[thing.type].z])

    def name_of(self, thing: Thing) -> str:
        return list(self.rules.types)[thing.type]

    def choose(self, view: str | None, style: str | None) -> None:
        super().choose(view, None)
        if style is not None:
            self._batch.frame(observer=style)  # It fails for one that makes no pictures.
            self.style, self.styles = (
                style,
                list(dict.fromkeys([*self._batch.picture_observers, style])),
            )

    def shape(self, longest_side: int) -> tuple[int, int]:
        panel = self._panel.height(longest_side)
        height, width, _ = self._frame_within((longest_side, longest_side - panel)).pixels.shape
        return min(longest_side, max(width, longest_side * 2 // 3)), min(
            longest_side, height + panel
        )

    def paint(self, surface: pygame.Surface, fraction: float) -> None:
        width, height = surface.get_size()
        panel = self._panel.height(max(width, height))
        room = pygame.Rect(0, panel, width, max(1, height - panel))
        self._catch_up()
        shown = self._state, room.size, self.view, self.style
        if shown != self._shown and self._batch.running:
            self.frame = self._frame_within(room.size)
            self._picture, self._shown = surface_of(self.frame.pixels), shown
        surface.fill(BACKGROUND)
        if self.frame is not None:
            self._corner = self._picture.get_rect(center=room.center).topleft
            surface.blit(self._picture, self._corner)
        self._panel.paint(surface, self.position.header.tick, self._outcome(), self._scores())

    def cell_at(self, point: Point) -> Cell | None:
        left, top = self._corner
        return self.frame.cell_at(point[0] - left, point[1] - top) if self.frame else None

    def outline(self, cell: Cell) -> Sequence[Point] | None:
        corners, (left, top) = self.frame.outline(*cell) if self.frame else None, self._corner
        return corners and [(x + left, y + top) for x, y in corners]

    def report(self, cell: Cell | None) -> UnitReport | None:
        position, things = self.position, self.things_at(cell)
        avatars = [avatar_of(position, seat) for seat in range(self.rules.players)]
        seats = {id(avatar): seat for seat, avatar in enumerate(avatars)}
        if not self.rules.avatar:
            seats = {id(thing): thing.owner - 1 for thing in things if thing.owner}
        elif not things:
            viewed = avatars[0 if self.view == GLOBAL_VIEW else int(self.view)]
            things = [viewed] if viewed else []
        if not things:
            return None
        unit = next((thing for thing in things if id(thing) in seats), things[0])
        facts, at = self._variables(unit), (unit.x, unit.y)
        title = f"{self.name_of(unit)} at {unit.x}, {unit.y}"
        layers = [self._layer(thing) for thing in self.things_at(at) if thing is not unit]
        if id(unit) not in seats:
            return UnitReport(title, at, facts, layers=layers)
        seat = seats[id(unit)]
        facts.insert(0, ("Player", self._names[seat]))
        if self.rules.players > _MOST_NAMED_PLAYERS and (explained := self._explain(seat)):
            facts.insert(1, ("Value", f"{explained[1]:+.2f}"))
        return UnitReport(title, at, facts, *self._choices(seat, unit), layers)

    def facts(self) -> Sequence[Fact]:
        facts, slots = [], self._batch.plan.tables.symbols.global_slots
        for name, variable in list(self.rules.globals.items())[:_MOST_GLOBALS]:
            first, count = (1, self.rules.players) if variable.per_player else (0, 1)
            values = self.position.globals[slots[name] + first :][:count]
            facts.append((name, ", ".join(map(str, values))))
        if len(self.rules.globals) > _MOST_GLOBALS:
            facts.append(("Other variables", str(len(self.rules.globals) - _MOST_GLOBALS)))
        # With more players, each one's value is in the report on its unit.
        for seat in range(self.rules.players * (self.rules.players <= _MOST_NAMED_PLAYERS)):
            if (explained := self._explain(seat)) is not None:
                facts.append((f"Value to player {seat}", f"{explained[1]:+.2f}"))
        return facts

    def summary(self) -> str:
        return self._outcome() or "score " + ", ".join(map(str, self._scores()))

    def _variables(self, thing: Thing) -> list[Fact]:
        """Its layer and any owner, and then its own variables."""
        name = self.name_of(thing)
        variables = zip(self.rules.variable_names, thing.variables, strict=True)
        return [
            ("Layer (Z)", str(self.rules.types[name].z)),
            *[("Owner", f"player {thing.owner - 1}")]
            * (thing.owner > 0 and self.rules.players > 1),
            *(
                (str(key), str(value))
                for key, value in variables
                if key in self.rules.variables_of[name]
            ),
        ]

    def _layer(self, thing: Thing) -> tuple[str, Sequence[Fact]]:
        return f"Also here: {self.name_of(thing)}", self._variables(thing)

    def _choices(self, seat: int, unit: Thing) -> tuple[str, list[LegalAction]]:
        moves = [move for move in moves_of(self.rules, unit) if self.is_legal(seat, move)]
        explained = self._explain(seat)
        chances = [None if explained is None else float(explained[0][m.action]) for m in moves]
        choices = [
            LegalAction(
                move.label, KIND_COLOURS[move.kind % len(KIND_COLOURS)], move.target, chance
            )
            for move, chance in zip(moves, chances, strict=True)
        ]
        if explained is None:
            return "Legal actions:" if choices else "It has no legal action.", choices
        own = explained[0] if self.rules.avatar else explained[0][unit.x, unit.y]
        nothing = LegalAction("Nothing", MUTED, None, float(own[..., 0].sum()))
        return "What the policy makes of its legal actions:", [*choices, nothing]

    def _catch_up(self) -> None:
        batch = self._batch
        if batch.running and (state := batch.state_of(0).tobytes()) != self._state:
            self._state, self._position = state, batch.position(0)
            self._masks, self._results = (
                batch.infos["joint_action_mask"].copy(),
                batch.infos["result"].tolist(),
            )
            self._terminated, self._truncated = bool(batch.terminated[0]), bool(batch.truncated[0])

    def _frame_within(self, size: tuple[int, int]) -> Frame:
        player = 0 if self.view == GLOBAL_VIEW else 1 + int(self.view)
        return self._batch.frame(0, self.style, player, size)

    def _scores(self) -> list[int]:
        return [seat.score + seat.reward for seat in self.position.seats]

    def _outcome(self) -> str | None:
        self._catch_up()
        if not self._terminated:
            return "Time is up" if self._truncated else None
        winners = [seat for seat, result in enumerate(self._results) if result > 0]
        if len(winners) == len(self._results):
            return "Won"
        if len(winners) == 1:
            name = self._names[winners[0]]
            return f"{name if self._names.count(name) == 1 else f'Player {winners[0]}'} wins"
        if winners:
            return f"Players {', '.join(map(str, winners))} win"
        return "Lost" if max(self._results) < 0 else "Game over"
