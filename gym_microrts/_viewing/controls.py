"""The mouse and keys of a real-time strategy game."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

from gridarena._viewer.paint import GREEN, INK, MUTED, PINK, RED, Point, mix, pygame, stroke
from gridarena._viewer.scene import GLOBAL_VIEW, Button, Controls
from gym_microrts._drawing import sprites
from gym_microrts._drawing.terrain import FLOOR
from gym_microrts._game.position import Unit
from gym_microrts._game.unit_types import UnitType
from gym_microrts._viewing.commander import Cell, Commander, Job, JobKind
from gym_microrts._viewing.scene import BoardScene

_KEYS = {"Base": "b", "Barracks": "k", "Worker": "w", "Light": "l", "Heavy": "h", "Ranged": "r"}
_COLOURS = {
    JobKind.GO: INK,
    JobKind.ADVANCE: RED,
    JobKind.ATTACK: RED,
    JobKind.HARVEST: GREEN,
    JobKind.PRODUCE: PINK,
}
_LONGEST_QUEUE = 9


class MouseControls(Controls):
    """With two people at one screen, whoever's unit was clicked last is in command."""

    help = (
        ("Click, drag", "Select your units; with Shift, add to them"),
        ("Right click", "Move, harvest or attack; with Shift, afterwards"),
        ("", "For a building: where its new units go"),
        ("W  L  H  R", "Train a Worker, Light, Heavy or Ranged"),
        ("B  K, then click", "Build a Base or Barracks"),
        ("A, then click", "Go there, and fight on the way"),
        ("S", "Stop, and drop all orders"),
        ("F", "Select all your fighters"),
        ("Tab", "With two people, change sides"),
    )

    def __init__(self, scene: BoardScene, commanders: Sequence[Commander]) -> None:
        self._scene, self._commanders, self._commander = scene, commanders, commanders[0]
        self._table = scene.caption.table
        self._selected: set[int] = set()
        self._aiming: UnitType | JobKind | None = None
        """What the next click places."""

    def status(self) -> str:
        if isinstance(self._aiming, UnitType):
            return f"Click where the {self._aiming.name} is to stand."
        if self._aiming is not None:
            return "Click where to attack."
        if not self._selection():
            side = ("blue", "orange")[self._commander.player]
            return f"You are {side}. Click or drag to select units, and right-click to send them."
        return f"Selected: {self.selection()}"

    def selection(self) -> str:
        counts = Counter(unit.type for unit in self._selection())
        return ", ".join(f"{count} {name}" for name, count in counts.items())

    def buttons(self) -> Sequence[Button]:
        selection = self._selection()
        kinds = [self._table.by_name[unit.type] for unit in selection]
        names = dict.fromkeys(name for kind in kinds for name in kind.produces)
        buttons = [self._product_button(name, number) for number, name in enumerate(names, 1)]
        if any(kind.can_attack and kind.can_move for kind in kinds):
            aim = partial(self._aim, JobKind.ADVANCE)
            buttons.append(Button("a", "Attack", aim, chosen=self._aiming is JobKind.ADVANCE))
        return buttons + [Button("s", "Stop", self._stop)] * bool(selection)

    def press(self, key: str, shift: bool) -> None:
        if key == "escape" and self._aiming is not None:
            self._aiming = None
        elif key == "escape":
            self._select([], False)
        elif key == "f":
            kinds = self._table.by_name
            armed = [unit for unit in self._own() if kinds[unit.type].can_attack]
            self._select([u for u in armed if not kinds[u.type].can_harvest] or armed, shift)
        elif key == "tab":
            self._command(1 - self._commander.player)

    def click(self, point: Point, right: bool, shift: bool) -> None:
        aiming, self._aiming = self._aiming, None
        cell, unit = self._scene.cell_at(point), self._scene.unit_at(point)
        if aiming is None and not right:
            if unit is not None:
                self._command(unit.owner)
            self._select([unit] if unit and unit.owner == self._commander.player else [], shift)
        elif cell is None or (right and aiming is not None):
            return
        elif right:
            for selected in self._selection():
                self._commander.send(selected, cell, shift)
        elif isinstance(aiming, UnitType):
            self._build(aiming, self._scene.layout.cell_at(point) or cell, shift)
        else:
            for selected in self._selection():
                if self._table.by_name[selected.type].can_move:
                    self._commander.give(selected, Job(JobKind.ADVANCE, cell), shift)

    def drag(self, box: pygame.Rect, shift: bool) -> None:
        if self._aiming is not None:
            return super().drag(box, shift)
        reach = box.inflate(self._scene.layout.cell / 2, self._scene.layout.cell / 2)
        inside = [unit for unit in self._own() if reach.collidepoint(self._scene.centre_of(unit))]
        self._select([u for u in inside if self._table.by_name[u.type].can_move] or inside, shift)
        return None

    def paint(self, surface: pygame.Surface, pointer: Point | None) -> None:
        layout = self._scene.layout
        side = max(layout.cell, 13)
        for unit in self._own():
            for job in self._commander.jobs.get(unit.id, ()):
                if job.product is not None and job.cell is not None:
                    self._paint_plan(surface, job.product, job.cell)
        for unit in self._selection():
            at = self._scene.centre_of(unit)
            _paint_brackets(surface, at, side)
            stops = [(job.cell, job.aim) for job in self._commander.jobs.get(unit.id, ())]
            for cell, aim in [*stops, (self._commander.rally_points.get(unit.id), JobKind.GO)]:
                if cell is not None:
                    at = _paint_leg(surface, at, layout.centre(*cell), aim, side)
        cell = pointer and layout.cell_at(pointer)
        if cell and isinstance(self._aiming, UnitType):
            self._paint_plan(surface, self._aiming, cell)
        if cell and self._aiming is not None:
            fits = isinstance(self._aiming, UnitType) and self._is_site(cell)
            pygame.draw.rect(surface, GREEN if fits else RED, layout.square(*cell), 2, 4)

    def _own(self) -> list[Unit]:
        position, _ = self._commander.look()
        return [unit for unit in position.units if unit.owner == self._commander.player]

    def _selection(self) -> list[Unit]:
        return [unit for unit in self._own() if unit.id in self._selected]

    def _select(self, units: Sequence[Unit], adding: bool) -> None:
        self._selected = {unit.id for unit in units} | (self._selected if adding else set())
        self._aiming = None

    def _command(self, player: int) -> None:
        for commander in self._commanders:
            if commander.player == player and commander is not self._commander:
                self._commander = commander
                self._select([], False)
                if self._scene.view != GLOBAL_VIEW:
                    self._scene.view = str(player)

    def _aim(self, aiming: UnitType | JobKind) -> None:
        self._aiming = aiming

    def _stop(self) -> None:
        for unit in self._selection():
            self._commander.jobs[unit.id] = []

    def _makers_of(self, product: UnitType) -> list[Unit]:
        kinds = self._table.by_name
        return [unit for unit in self._selection() if product.name in kinds[unit.type].produces]

    def _product_button(self, name: str, number: int) -> Button:
        product = self._table.by_name[name]
        jobs = [self._commander.jobs.get(unit.id, []) for unit in self._makers_of(product)]
        waiting = sum(job.product is product for queue in jobs for job in queue)
        label = f"{name}, costs {product.cost}" + f" (+{waiting})" * bool(waiting)
        press = partial(self._train if product.can_move else self._aim, product)
        icon = sprites.unit_sprite(product, self._commander.player, 26)
        key = _KEYS.get(name, str(number) if number < 10 else "")
        return Button(key, label, press, chosen=self._aiming is product, icon=icon)

    def _train(self, product: UnitType) -> None:
        """At the selected building with the least to do. It waits there until it is affordable."""
        jobs = self._commander.jobs
        maker = min(
            self._makers_of(product),
            key=lambda u: (len(jobs.get(u.id, ())), u.due_at),
            default=None,
        )
        if maker is not None and len(jobs.get(maker.id, ())) < _LONGEST_QUEUE:
            self._commander.give(maker, Job(JobKind.PRODUCE, product=product), queued=True)

    def _build(self, product: UnitType, cell: Cell, queued: bool) -> None:
        """By the nearest selected worker, which then goes back to any harvesting."""
        makers = self._makers_of(product)
        if not self._is_site(cell):
            self._aiming = product
        elif makers:
            maker = min(makers, key=lambda unit: abs(unit.x - cell[0]) + abs(unit.y - cell[1]))
            jobs = self._commander.jobs.get(maker.id, [])
            harvests = [job for job in jobs if job.aim is JobKind.HARVEST]
            before = [job for job in jobs if queued and job.aim is not JobKind.HARVEST]
            building = Job(JobKind.PRODUCE, cell, product=product)
            self._commander.jobs[maker.id] = [*before, building, *harvests]

    def _is_site(self, cell: Cell) -> bool:
        position, _ = self._commander.look()
        there = position.on_cell.get(cell)
        fixed = there is not None and not self._table.by_name[there.type].can_move
        return not fixed and cell not in position.walls

    def _paint_plan(self, surface: pygame.Surface, product: UnitType, cell: Cell) -> None:
        layout = self._scene.layout
        ghost = sprites.ghost_sprite(product, self._commander.player, layout.cell)
        surface.blit(ghost, layout.square(*cell))


def _paint_brackets(surface: pygame.Surface, centre: Point, side: int) -> None:
    half, arm, width = side * 0.47, side * 0.2, 2 if side < 60 else 3
    for dx, dy in ((-1, -1), (1, -1), (1, 1), (-1, 1)):
        x, y = centre[0] + dx * half, centre[1] + dy * half
        pygame.draw.lines(
            surface, INK, False, [(x - dx * arm, y), (x, y), (x, y - dy * arm)], width
        )


def _paint_leg(surface: pygame.Surface, start: Point, end: Point, aim: JobKind, side: int) -> Point:
    """A dashed line to a frame. Returns its end."""
    way, colour = pygame.Vector2(end) - start, _COLOURS[aim]
    length, faint = way.length(), mix(FLOOR, MUTED if aim is JobKind.GO else colour, 0.8)
    for gone in range(round(side * 0.5), round(length - side * 0.4) - 6, 14):
        (x0, y0), (x1, y1) = (start + way * part / length for part in (gone, gone + 6))
        stroke(surface, faint, (x0, y0), (x1, y1), 2)
    mark = pygame.Rect(0, 0, side, side)
    mark.center = round(end[0]), round(end[1])
    pygame.draw.rect(surface, faint, mark, 2, side // 5)
    return end
