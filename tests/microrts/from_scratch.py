"""Observations and masks built plainly from a position, to compare the engine's updates with."""

import numpy as np

from gym_microrts._game.position import ATTACK, HARVEST, IDLE, MOVE, PRODUCE, RETURN, STEPS


class View:
    def __init__(self, position, player, table, fog, shape):
        self.position, self.player, self.fog, self.shape = position, player, fog, shape
        self.table = table
        self.types = {row.name: row for row in table.types}
        self.seen = self.sight(position.units, player)
        self.units = [u for u in position.units if not fog or self.seen[u.y, u.x]]
        self.at = {(u.x, u.y): u for u in self.units}
        self.floor = np.zeros(shape, bool)
        self.floor[: position.height, : position.width] = True
        for x, y in position.walls:
            self.floor[y, x] = False
        self.claims = {
            self.beside(u, u.arguments[0]): u for u in self.units if u.action in (MOVE, PRODUCE)
        }

    def sight(self, units, player):
        y, x = np.indices(self.shape)
        seen = np.zeros(self.shape, bool)
        for u in units:
            if u.owner == player:
                seen |= (x - u.x) ** 2 + (y - u.y) ** 2 <= self.types[u.type].sight_radius ** 2
        return seen & (x < self.position.width) & (y < self.position.height)

    def beside(self, unit, direction):
        return unit.x + STEPS[direction][0], unit.y + STEPS[direction][1]

    def owner(self, unit):
        return 0 if unit.owner < 0 else 1 if unit.owner == self.player else 2

    def ticks_left(self, unit):
        return 0 if unit.action == IDLE else max(0, unit.due_at - self.position.time)

    def planes(self):
        groups = np.zeros((6, *self.shape), int)
        groups[5] = ~self.floor
        for u in self.units:
            kind = self.table.names.index(u.type) + 1
            groups[:5, u.y, u.x] = (
                min(u.hp, 4),
                min(u.load, 4),
                self.owner(u),
                kind,
                max(u.action, 0),
            )
        sizes = 5, 5, 3, len(self.types) + 1, 6, 2
        parts = [np.eye(size)[group] for size, group in zip(sizes, groups, strict=True)]
        if self.fog:
            parts += [self.seen, self.sight(self.units, 1 - self.player)]
        return np.dstack(parts)

    def rich(self):
        extra = np.zeros((*self.shape, 15 + len(self.types)), int)
        stock = self.position.stock
        extra[..., :3] = stock[self.player], stock[1 - self.player], self.position.time // 16
        for (x, y), u in self.claims.items():
            extra[y, x, 5 + self.owner(u)] = 1
        for u in self.units:
            cell, (first, second) = extra[u.y, u.x], u.arguments
            cell[3:6] = u.hp, u.load, self.ticks_left(u)
            if u.action == ATTACK:
                extra[second, first, 8] += self.types[u.type].max_damage
                cell[9:11] = (
                    np.array([first - u.x, second - u.y]) + self.table.attack_window // 2 + 1
                )
            elif u.action >= MOVE:
                cell[11 + first] = 1
                cell[15 + second] = u.action == PRODUCE
        return np.dstack([self.planes(), extra.clip(max=255)])

    def number(self, known):
        """Under fog a unit that is not of the map gets the next ID when it is first seen."""
        if self.position.time == 0:
            known.clear()
            known.update({u.id: u.id for u in self.position.units})
        own = [u for u in self.units if u.owner == self.player]
        for u in own + sorted(self.units, key=lambda u: (u.y, u.x)):
            known.setdefault(u.id, max(known.values()) + 1)
        order = list(known)
        self.units.sort(key=lambda u: order.index(u.id))
        self.units = [u._replace(id=known[u.id]) for u in self.units]

    def unit_table(self):
        rows = np.zeros((np.prod(self.shape), 17), int)
        stock = self.position.stock
        for row, u in zip(rows, self.units, strict=False):
            row[:4] = 1, u.id, self.table.names.index(u.type), self.owner(u)
            row[4:9] = u.x, u.y, u.hp, u.load, u.action
            row[9] = u.arguments[0] if MOVE <= u.action <= PRODUCE else -1
            row[10] = u.arguments[1] if u.action == PRODUCE else -1
            row[11:13] = u.arguments if u.action == ATTACK else -1
            row[13:] = (
                self.ticks_left(u),
                stock[self.player],
                stock[1 - self.player],
                self.position.time,
            )
        return rows

    def legal_actions(self, unit, strict):
        """Each as (kind, direction or target, product)."""
        me = self.types[unit.type]
        funds = self.position.stock[self.player]
        for u in self.units:
            if strict and u.owner == self.player and u.action == PRODUCE:
                funds -= self.table.types[u.arguments[1]].cost
            near = (u.x - unit.x) ** 2 + (u.y - unit.y) ** 2 <= me.attack_range**2
            if me.can_attack and u.owner == 1 - self.player and near:
                yield ATTACK, u, None
        for direction in range(4):
            x, y = cell = self.beside(unit, direction)
            other = self.at.get(cell)
            if other and me.can_harvest:
                if unit.load == 0 and self.types[other.type].is_resource:
                    yield HARVEST, direction, None
                if unit.load and self.types[other.type].is_stockpile and other.owner == self.player:
                    yield RETURN, direction, None
            on_map = 0 <= x < self.shape[1] and 0 <= y < self.shape[0]
            if on_map and self.floor[y, x] and not other and not (strict and cell in self.claims):
                if me.can_move:
                    yield MOVE, direction, None
                for name in me.produces:
                    if self.types[name].cost <= funds:
                        yield PRODUCE, direction, self.table.names.index(name)

    def idle_units(self):
        return [u for u in self.units if u.owner == self.player and u.action == IDLE]

    def grid_mask(self, strict):
        window, first_target = self.table.attack_window, 22 + len(self.types)
        mask = np.zeros((*self.shape, first_target + window**2), int)
        for unit in self.idle_units():
            row = mask[unit.y, unit.x]
            row[0] = 1
            for kind, where, product in self.legal_actions(unit, strict):
                row[kind] = 1
                if kind == ATTACK:
                    offset = (where.y - unit.y) * window + where.x - unit.x
                    row[first_target + window**2 // 2 + offset] = 1
                else:
                    row[2 + 4 * kind + where] = 1
                if kind == PRODUCE:
                    row[22 + product] = 1
        return mask.reshape(-1, mask.shape[-1])

    def unit_mask(self, strict, rows):
        mask = np.zeros((rows, 35), int)
        choosers = [u for u in self.idle_units() if any(self.legal_actions(u, strict))]
        for row, unit in zip(mask, choosers, strict=False):
            enemies = [u for u in self.units if u.owner == 1 - self.player]
            enemies.sort(key=lambda u: (u.x - unit.x) ** 2 + (u.y - unit.y) ** 2)
            row[0] = 1
            for kind, where, product in self.legal_actions(unit, strict):
                if kind == ATTACK:
                    row[31:][enemies.index(where) : enemies.index(where) + 1] = 1
                elif kind in (HARVEST, RETURN):
                    row[3 + kind] = 1
                else:
                    row[
                        (1 if kind == MOVE else 3 + 4 * product) + (where + 2 * self.player) % 4
                    ] = 1
        return mask
