"""Small µRTS games drawn as text, and orders written in words."""

import textwrap
from dataclasses import replace

import gymnasium as gym
import numpy as np

from gym_microrts import load_map
from gym_microrts._game.position import ATTACK, HARVEST, IDLE, MOVE, PRODUCE, RETURN, WAIT, Order
from gym_microrts._game.rules import Rules
from gym_microrts._game.unit_tables import load_unit_table
from gym_microrts._game.unit_types import STANDARD
from gym_microrts._play.match import Match

UP, RIGHT, DOWN, LEFT = range(4)


def drawn(picture, *lines):
    return load_map("\n".join(["microrts-map 1", textwrap.dedent(picture), *lines]))


def changed_table(**changes):
    """For example changed_table(Worker={"move_time": 3})."""
    types = tuple(replace(row, **changes.get(row.name, {})) for row in STANDARD.types)
    return replace(STANDARD, types=types)


def wait(x, y, ticks):
    return Order(x, y, WAIT, ticks)


def move(x, y, direction):
    return Order(x, y, MOVE, direction)


def harvest(x, y, direction):
    return Order(x, y, HARVEST, direction)


def deliver(x, y, direction):
    return Order(x, y, RETURN, direction)


def produce(x, y, direction, name):
    return Order(x, y, PRODUCE, direction, STANDARD.names.index(name))


def attack(x, y, target_x, target_y):
    return Order(x, y, ATTACK, target_x, target_y)


class Scenario(Match):
    def __init__(self, picture, *lines, table=1, strategy=1, bots=None, fog=False, seed=0):
        if isinstance(table, int):
            table = load_unit_table(table)
        rules = Rules(replace(table, conflict_strategy=strategy), (drawn(picture, *lines),), fog)
        super().__init__(rules, bots or ("passiveAI", "passiveAI"), seed)

    def order(self, *orders):
        self.issue(orders)

    def play(self, until):
        while self.time < until:
            for orders in [self.ask(0), self.ask(1)]:
                self.issue(orders)
            self.tick()

    def at(self, x, y):
        return next((u for u in self.position().units if (u.x, u.y) == (x, y)), None)

    def doing(self, x, y):
        """The kind of a unit's action, and the ticks until it is due."""
        unit = self.at(x, y)
        return (IDLE, 0) if unit.action == IDLE else (unit.action, unit.due_at - self.time)

    @property
    def stock(self):
        return self.position().stock

    @property
    def board(self):
        return "/".join(str(self.position()).replace(" ", "").splitlines()[1:])


def make_vec(num_envs=1, seed=0, **options):
    envs = gym.make_vec("MicroRTS-v0", num_envs, **options)
    envs.reset(seed=seed)
    return envs


def grid_actions(envs, *orders_by_slot):
    height, width, _ = envs.single_observation_space.shape
    actions = np.zeros((envs.num_envs, height, width, 7), np.int64)
    for slot, orders in enumerate(orders_by_slot):
        for x, y, kind, first, second in orders:
            row = actions[slot, y, x]
            row[0] = kind
            if kind == ATTACK:
                row[6] = 7 * (second - y + 3) + first - x + 3
            elif kind != WAIT:
                row[kind], row[5] = first, second
    return actions.reshape(envs.num_envs, -1)


def position(envs, game=0):
    return envs.unwrapped._batch.position(game)


def trajectory(envs, steps):
    """Everything that random play shows, as one array for each slot."""
    rows = []
    for _ in range(steps):
        *arrays, info = envs.step(envs.sample_actions())
        arrays += [info[key] for key in ("action_mask", "raw_rewards", "elapsed_ticks", "seat")]
        rows.append(
            [[hash(array[slot].tobytes()) for array in arrays] for slot in range(envs.num_envs)]
        )
    return np.array(rows).swapaxes(0, 1)
