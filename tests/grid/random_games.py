"""Random games that lean on the rare features of the language.

They steer clear of what Griddly gets wrong or leaves to memory addresses: `_steps` in behaviours,
moves of removed objects (the variable `alive` guards them), triggers whose order matters, and
objects that act although they found no room.
"""

import random

import yaml

THINGS = ["Rock", "ant", "bee", "cat"]
DIRECTIONS = [[-1, 0], [0, -1], [1, 0], [0, 1]]
COMPARISONS = ["eq", "neq", "gt", "gte", "lt", "lte"]
VARIABLES = ["alive", "health", "load"]


def random_case(seed, steps=40):
    """A game, the observers to use and the actions to play."""
    return _Author(seed).case(steps)


class _Author:
    def __init__(self, seed):
        self.seed, self.random = seed, random.Random(seed)
        self.pick, self.number = self.random.choice, self.random.randint
        self.players = self.pick([1, 1, 2, 3])
        self.has_avatar = self.chance(0.65)
        self.types = ["hero", *THINGS, "seed"]
        self.z = {name: self.pick([0, 0, 0, 0, 1, 1, 5, -1]) for name in self.types}
        marks = self.some("#*@%&-+7=$", 6, 6) if self.chance(0.3) else "hRabcs"
        self.characters = dict(zip(self.types, marks, strict=True))
        self.width, self.height = self.number(3, 8), self.number(3, 7)
        self.external = self.number(1, 3)
        self.names = [f"act{n}" for n in range(self.external + self.number(2, 3))]
        self.mappings = [self.mapping(n >= self.external) for n in range(len(self.names))]
        self.tracks = self.has_avatar and self.chance(0.5)
        self.shows_variables = self.chance(0.5)
        # "load" may also be a global, which the types that lack a variable of that name use.
        self.shares_name = self.chance(0.4) and (self.tracks or not self.shows_variables)

    def chance(self, probability):
        return self.random.random() < probability

    def some(self, choices, most, least=1):
        return self.random.sample(choices, self.number(least, min(most, len(choices))))

    def maybe(self, probability, **keys):
        return {key: value for key, value in keys.items() if self.chance(probability)}

    def one_or_list(self, names):
        """As a list, in which a name may be repeated; or a lone name without brackets."""
        if len(names) == 1 and self.chance(0.5):
            return names[0]
        return names + names[:1] * self.chance(0.05)

    def input_ids(self):
        if self.chance(0.2):
            return self.some(range(1, 30 if self.chance(0.3) else 7), 5)
        return range(1, self.pick([2, 3, 4, 5, 6, 16]))

    def mapping(self, internal):
        mapping = {"Internal": internal, "Relative": self.chance(0.4)}
        if internal and self.chance(0.15):
            return {**mapping, "MapToGrid": True}
        if self.chance(0.6):
            vectors = [*DIRECTIONS, *DIRECTIONS, [0, 0], [0, 0], [1, 1], [0, -2], [2, -1]]
            mapping["Inputs"] = {
                number: {
                    "VectorToDest": self.pick(vectors),
                    "OrientationVector": self.pick([*DIRECTIONS, [0, 0], [1, 1]]),
                    **self.maybe(0.4, MetaData={self.pick(["m", "n"]): self.number(-2, 4)}),
                }
                for number in self.input_ids()
            }
        return mapping

    def variable(self, real, writing=False):
        """`real` says whether self is sure to be a declared object."""
        qualifier = self.pick(["", "", "src.", "dst."])
        if writing and self.shows_variables and not self.tracks:
            qualifier = ""  # Griddly would not redraw the other object
        # After a move, src. or dst. may be _empty, which has no variables and ends the game.
        has_own = self.sides_are_real and self.chance(0.3) if qualifier else real
        names = ["total", "purse"] + ["health", "load"] * 3 * has_own
        if not writing:
            names += ["_x", "_y", "_dx", "_dy", "_playerId", "_renderTileId"]
        return qualifier + self.pick(names)

    def operand(self, real):
        if self.chance(0.35):
            return self.number(-1, 4)
        return self.pick(["meta.m", "meta.n"]) if self.chance(0.2) else self.variable(real)

    def condition(self, operand, depth=2):
        if depth and self.chance(0.3):
            parts = [self.condition(operand, depth - 1) for _ in range(self.number(1, 3))]
            return {self.pick(["and", "or"]): parts}
        return {self.pick(COMPARISONS): [operand(), operand()]}

    def call(self, index, delayed):
        """Only later actions are called without a delay, so calls always end."""
        later = range(index + 1, len(self.names))
        delayed = delayed or not later
        target = self.pick(range(len(self.names)) if delayed else later)
        call = {"Action": self.names[target], "Delay": self.number(1, 4) if delayed else 0}
        ids = list(self.mappings[target].get("Inputs", range(1, 5)))
        return call | self.pick([{}, {"Randomize": True}, {"ActionId": self.pick(ids)}])

    def exec(self, index, real):
        call = self.call(index, self.chance(0.6))
        # "pause" is 1 to 3, and "way" is 0: the fallback.
        call |= self.maybe(0.15, Delay="pause", ActionId="way")
        metadata = {name: self.operand(real) for name in self.some(["m", "n"], 2)}
        call |= self.maybe(0.3, Executor=self.pick(["action", "object"]), MetaData=metadata)
        if real and self.chance(0.25):
            goal = {"TargetLocation": [self.number(0, 5), self.number(0, 5)]}
            if self.players == 1 and self.has_avatar and self.chance(0.5):
                goal = {"TargetObjectName": "hero"}
            options = {"MaxDepth": self.number(0, 60), "Mode": self.pick(["SEEK", "FLEE"])}
            call["Search"] = goal | self.maybe(
                0.5, ImpassableObjects=self.some(THINGS, 2), **options
            )
        return {"exec": call}

    def command(self, index, types, depth):
        real = not any(name.startswith("_") for name in types)
        kinds = ["reward", "arithmetic", "exec", "cascade", "spawn", "if", "guard"]
        kinds += [self.pick(["nop", "pause"])]
        kind = self.pick(kinds + (["mov", "mov", "mov", "rot", "die", "set_tile"] if real else []))
        if index == len(self.names) - 1 and kind in ("mov", "die", "spawn"):
            kind = "arithmetic"

        def operand():
            return self.operand(real)

        def while_alive(*commands):
            return {"if": {"Conditions": {"eq": ["alive", 1]}, "OnTrue": list(commands)}}

        if kind == "mov":
            return while_alive({"mov": self.pick(["_dest"] * 5 + ["_src", [operand(), operand()]])})
        if kind == "die":
            alike = [name for name in THINGS if all(self.z[name] == self.z[t] for t in types)]
            ends = [{"remove": True}, {"change_to": "seed"}, *({"change_to": n} for n in alike)]
            return while_alive({"set": ["alive", 0]}, self.pick(ends))
        if kind == "arithmetic":
            target = self.variable(real, writing=True)
            name = self.pick(["set", "add", "sub", "incr", "decr"])
            return {name: target if name in ("incr", "decr") else [target, operand()]}
        if kind == "if" and depth < 2:
            lists = {key: self.commands(index, types, depth + 1) for key in ("OnTrue", "OnFalse")}
            return {"if": {"Conditions": self.condition(operand), **self.maybe(0.8, **lists)}}
        if kind == "guard" and depth == 0:
            body = {"Arguments": [operand(), operand()], "Commands": self.commands(index, types, 1)}
            return {self.pick(COMPARISONS): body}
        if kind == "pause":
            return {"set": ["pause", self.number(1, 3)]}
        if kind == "nop":
            return self.pick([{"nop": True}, {"print": ["total", "so far"]}])
        tile = self.pick([0, 1, 2, 3, "pause"])
        simple = {"cascade": "_dest", "spawn": "seed", "rot": "_dir", "set_tile": tile}
        if kind in simple:
            return {kind: simple[kind]}
        return self.exec(index, real) if kind == "exec" else {"reward": operand()}

    def commands(self, index, types, depth=0):
        return [self.command(index, types, depth) for _ in range(self.number(1, 3))]

    def behaviour(self, index):
        sources = self.some(self.types, 3)
        if index < self.external and "hero" not in sources and self.chance(0.6):
            sources.append("hero")
        sources += ["_empty"] * self.chance(0.1)
        destinations = self.some([*self.types, "_boundary"], 4) * self.chance(0.8)
        destinations += ["_empty"] * (not destinations or self.chance(0.4))
        sources += ["_boundary"] * self.chance(0.05)
        real = not any(name.startswith("_") for name in sources)
        self.sides_are_real = not any(name.startswith("_") for name in sources + destinations)
        is_default = destinations == ["_empty"] and self.chance(0.5)
        guards = [self.condition(lambda: self.operand(real)) for _ in range(self.number(0, 2))]
        return {
            "Src": {
                "Object": self.one_or_list(sources),
                "Commands": self.commands(index, sources),
                **self.maybe(0.25, Preconditions=guards),
            },
            "Dst": {
                **({} if is_default else {"Object": self.one_or_list(destinations)}),
                **self.maybe(0.4, Commands=self.commands(index, destinations)),
            },
            **self.maybe(0.1, Probability=self.pick([0.0, 0.3, 0.7, 1.0])),
        }

    def trigger(self, name):
        options = {
            "Type": self.pick(["RANGE_BOX_AREA", "RANGE_BOX_BOUNDARY"]),
            "Range": self.number(0, 3),
            "Offset": [self.number(-2, 2), self.number(-2, 2)],
            "Relative": True,
        }
        source = {"Object": self.some(["hero", *THINGS], 2), "Commands": [{"reward": "dst._x"}]}
        target = {"Object": self.some(["hero", *THINGS], 2), "Commands": [{"incr": "load"}]}
        source |= self.maybe(0.4, Preconditions=[{self.pick(COMPARISONS): ["_y", "dst._y"]}])
        trigger = {"Range": 1} | self.maybe(0.7, **options)
        return {"Name": name, "Trigger": trigger, "Behaviours": [{"Src": source, "Dst": target}]}

    def object(self, name):
        # An object that acts at once must have found room, and leave room for the rest of the
        # level. So seeds, which are spawned anywhere, wait; the others perform the last action.
        last_but_one = len(self.names) - 2
        calls = [
            self.call(last_but_one, name == "seed" or self.chance(0.6))
            for _ in range(self.number(1, 3))
        ]
        for call in calls:
            call["Delay"] += name == "seed"
        values = [1, self.number(0, 3), self.number(-1, 1)]
        return {
            "Name": name,
            "MapCharacter": self.characters[name],
            "Z": self.z[name],
            "Variables": [
                {"Name": n, "InitialValue": v}
                for n, v in zip(VARIABLES, values, strict=True)
                if not (n == "load" and self.shares_name and self.chance(0.5))
            ],
            **self.maybe(0.5, InitialActions=calls),
        }

    def piece(self, name, owner):
        facing = f"[{self.pick('UDLR')}]" if self.chance(0.3) else ""
        return f"{self.characters[name]}{owner or ''}{facing}"

    def level(self):
        cells = ["."] * (self.width * self.height)
        heroes = self.players * (1 if self.has_avatar else 2)
        for number, cell in enumerate(self.some(range(len(cells)), len(cells) * 2 // 3, heroes)):
            name = "hero" if number < heroes else self.pick(THINGS)
            owner = number % self.players + 1 if number < heroes else self.number(-3, self.players)
            cells[cell] = self.piece(name, max(owner, 0))
            others = [other for other in THINGS if self.z[other] != self.z[name]]
            if others and self.chance(0.15):
                cells[cell] += "/" + self.piece(self.pick(others), 0)
        rows = (cells[start : start + self.width] for start in range(0, len(cells), self.width))
        gap = self.pick([" ", " ", "  ", "\t"])
        return "".join(gap.join(row) + " \n" for row in rows)

    def end_rules(self):
        def operand():
            counts = [f"{name}:count" for name in self.types]
            return self.pick(["total", "purse", "_steps", *counts, *range(6), 12, 20])

        def condition():
            late = {"gt": ["_steps", self.number(10, 40)]}
            return (
                {"and": [late, self.condition(operand)]}
                if self.chance(0.9)
                else self.condition(operand)
            )

        if self.chance(0.5):
            return [condition() for _ in range(self.number(1, 2))]
        rewards = {"Reward": self.number(-5, 5), "OpposingReward": self.number(-5, 5)}
        return [{"Conditions": [condition()], **rewards} for _ in range(self.number(1, 2))]

    def observers(self):
        """The named ones, and what players fall back on."""
        sizes = {"Width": self.number(1, 9), "Height": self.number(1, 9)}
        window = self.maybe(0.5, **sizes) | self.maybe(
            0.3, OffsetX=self.number(-2, 2), OffsetY=self.number(-2, 2)
        )
        window |= {"TrackAvatar": self.tracks, "RotateWithAvatar": self.chance(0.6)}
        shown = self.maybe(0.5, GlobalVariableMapping=self.some(["total", "purse"], 2))
        vector = self.maybe(0.5, IncludePlayerId=True, IncludeRotation=True) | shown
        mappable = VARIABLES[:2] if self.shares_name else VARIABLES  # or Griddly may crash
        entity = self.maybe(
            0.7,
            IncludePlayerId=self.some(self.types, 3),
            IncludeRotation=self.some(self.types, 3),
            VariableMapping={name: self.some(mappable, 2) for name in self.some(self.types, 3)},
            IncludeMasks=True,
        )
        fallback = {key: window.pop(key) for key in list(window) if self.chance(0.3)}
        observers = {
            "Vector": window | vector | {"IncludeVariables": self.shows_variables},
            "ASCII": window | self.maybe(0.5, IncludePlayerId=True, Padding=self.number(2, 5)),
            "Entity": window | entity | shown,
        }
        kind = self.pick(list(observers))
        observers["Mine"] = observers[kind] | {"Type": self.pick([kind, kind.upper()])}
        return observers, fallback

    def game(self):
        player = {"Count": self.players} | ({"AvatarObject": "hero"} if self.has_avatar else {})
        actions = [
            {
                "Name": name,
                "InputMapping": self.mappings[index],
                "Behaviours": [self.behaviour(index) for _ in range(self.pick([2, 3, 4, 5, 16]))],
                **self.maybe(0.1, Probability=0.6),
            }
            for index, name in enumerate(self.names)
        ]
        observers, fallback = self.observers()
        environment = {
            "Player": player | {"Observer": fallback},
            "Observers": observers,
            "Variables": [
                {"Name": "total"},
                {"Name": "way"},
                {"Name": "pause", "InitialValue": 2},
                {"Name": "purse", "InitialValue": 2, "PerPlayer": True},
                *[{"Name": "load", "InitialValue": 7, "PerPlayer": self.chance(0.5)}]
                * self.shares_name,
            ],
            "Termination": {key: self.end_rules() for key in self.some(["Win", "Lose", "End"], 3)},
            "Levels": [self.level(), self.level()],
        }
        triggers = [self.trigger(f"near{n}") for n in range(self.pick([0, 0, 1, 2]))]
        objects = [self.object(name) for name in self.types]
        return {"Environment": environment, "Objects": objects, "Actions": actions + triggers}

    def action(self):
        cell = [self.number(0, self.width - 1), self.number(0, self.height - 1)]
        kind = [self.number(0, self.external - 1)] * (self.external > 1)
        return cell * (not self.has_avatar) + kind + [self.number(0, 5)]

    def case(self, steps):
        text = yaml.dump(self.game(), Dumper=_Dumper, sort_keys=False, default_flow_style=None)
        several = self.chance(0.5) and (self.players == 1 or not self.has_avatar)

        def turn():
            return [self.action() for _ in range(3)] if several else self.action()

        observers = ["Vector", "Vector", "Vector", "ASCII", "Entity", "Mine"]
        return {
            "yaml": text,
            "level": self.number(0, 1),
            "max_steps": self.pick([None, None, self.number(3, 30)]),
            "seed": self.seed,
            "size": [self.width, self.height],
            "observers": [
                # Griddly's fixed views go on showing a global's old value.
                "ASCII" if self.shares_name else self.pick(observers),
                *(self.pick(observers) for _ in range(self.players)),
            ],
            "actions": [
                turn() if self.players == 1 else [turn() for _ in range(self.players)]
                for _ in range(steps)
            ],
            # Griddly pays some rewards a step late when several players give several actions.
            "rewards": not (several and self.players > 1),
        }


class _Dumper(getattr(yaml, "CSafeDumper", yaml.SafeDumper)):
    def ignore_aliases(self, data):
        return True
