"""A tiny game seen through an image observer."""

from tiny_games import WALK, game_text, make_vec

RED, GREEN, BLUE, GREY, BLACK = (255, 0, 0), (0, 255, 0), (0, 0, 255), (99, 99, 99), (0, 0, 0)


class Scene:
    """A game seen through one observer. `looks` are YAML by type."""

    def __init__(self, kind, level, options="", behaviours=WALK, players="", **looks):
        options = options if "TileSize" in options else f"TileSize: 8, {options}"
        self.text = game_text(
            behaviours,
            level,
            objects={name: f"{{Observers: {{{kind}: {look}}}}}" for name, look in looks.items()},
            Observers=f"{{{kind}: {{{options}}}}}",
            Player=f"{{AvatarObject: hero, {players}}}",
        )
        self.envs = make_vec(2 if "Count" in players else 1, game=self.text, observer=kind)
        self.views, _ = self.envs.reset(seed=0)

    def play(self, *actions):
        for action in actions:
            self.views = self.envs.step([action])[0]
        return self

    def at(self, x, y, view=0):
        return tuple(self.views[view, :, x, y].tolist())

    def cells(self, view=0):
        """The colour in the middle of each, by row."""
        return [[*map(tuple, row)] for row in self.views[view, :, 4::8, 4::8].T.tolist()]

    def nose(self, x, y):
        sides = {"up": (4, 0), "right": (7, 4), "down": (4, 7), "left": (0, 4)}
        (side,) = [s for s, (i, j) in sides.items() if self.at(8 * x + i, 8 * y + j) == GREEN]
        return side

    def frame(self, **options):
        return self.envs.unwrapped._batch.frame(**options)
