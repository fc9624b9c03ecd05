"""Games of a few lines, for tests that show one rule on a board."""

import textwrap

import gymnasium as gym
import yaml

from griddly_lite import GymWrapper

LEFT, UP, RIGHT, DOWN = 1, 2, 3, 4
WALK = "{Src: {Object: hero, Commands: [mov: _dest]}}"


def game_text(
    behaviours=WALK, level="A . .", actions="", objects=None, mapping="{}", **environment
):
    """The types are hero (A), box (b), coin (c) and, on a lower layer, mat (m); all have `n`.

    `behaviours` are those of the action `move`; `actions` are further ones, and `objects` and
    `environment` hold further keys, all as YAML.
    """
    types = [
        {"Name": name, "MapCharacter": character, "Z": z, "Variables": [{"Name": "n"}]}
        | yaml.safe_load((objects or {}).get(name, "{}"))
        for name, character, z in [
            ("hero", "A", 1),
            ("box", "b", 1),
            ("coin", "c", 1),
            ("mat", "m", 0),
        ]
    ]
    move = {"Name": "move", "InputMapping": yaml.safe_load(mapping)}
    document = {
        "Environment": {
            "Player": {"AvatarObject": "hero"},
            "Variables": [{"Name": "g"}, {"Name": "mine", "PerPlayer": True}],
            "Levels": [level.replace(" | ", "\n") + "\n"],
            **{key: yaml.safe_load(value) for key, value in environment.items()},
        },
        "Objects": types,
        "Actions": [
            move | {"Behaviours": yaml.safe_load(f"[{behaviours}]")},
            *yaml.safe_load(f"[{actions}]"),
        ],
    }
    return yaml.safe_dump(document, sort_keys=False)


def hero_does(commands, meeting="_empty", then=""):
    """A behaviour of the hero. `then` are the destination's commands."""
    destination = f"{{Object: {meeting}, Commands: [{then}]}}"
    return f"{{Src: {{Object: hero, Commands: [{commands}]}}, Dst: {destination}}}"


def internal(name, source, commands, meeting=None, mapping=""):
    """An action with one behaviour, whose destination is by default anything."""
    meeting = meeting or "[hero, box, coin, mat, _empty, _boundary]"
    sides = f"{{Src: {{Object: {source}, Commands: [{commands}]}}, Dst: {{Object: {meeting}}}}}"
    return f"{{Name: {name}, InputMapping: {{Internal: true, {mapping}}}, Behaviours: [{sides}]}}"


def trigger(options, behaviour):
    return f"{{Name: near, Trigger: {{{options}}}, Behaviours: [{behaviour}]}}"


class Tiny:
    """Rows of a board are separated by " | "."""

    def __init__(self, *parts, seed=0, observer="Vector", limits=None, **more):
        text = game_text(*parts, **more)
        self.env = GymWrapper(yaml_string=text, player_observer_type=observer, limits=limits)
        self.observation = self.env.reset(seed=seed)

    def play(self, *actions):
        """Returns the rewards of each step."""
        rewards = []
        for action in actions:
            self.observation, reward, self.done, self.info = self.env.step(action)
            rewards.append(reward)
        return rewards

    @property
    def board(self):
        text = self.env.game.engine.position().as_level(self.env.game.rules)
        return " | ".join(" ".join(row.split()) for row in text.splitlines())

    def value(self, name):
        slots = list(self.env.game.get_global_variable([name])[name].values())
        return slots if len(slots) > 1 else slots[0]

    def each(self, kind, key="Variables"):
        found = [one[key] for one in self.env.get_state()["Objects"] if one["Name"] == kind]
        return [one["n"] for one in found] if key == "Variables" else found


def make_vec(num_envs=2, **options):
    return gym.make_vec("GridGame-v0", num_envs, **options)


def dedent(text):
    return textwrap.dedent(text).lstrip("\n")
