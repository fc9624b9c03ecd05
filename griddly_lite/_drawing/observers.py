"""Which image observers a game has, and the shapes of their pictures."""

import math

from gridarena._base.errors import InputError
from griddly_lite._compiler.views import ObserverOptions, View
from griddly_lite._drawing.projection import Projection
from griddly_lite._language.looks import IMAGE_KINDS
from griddly_lite._language.rules import Rules

_USUAL_TILE = 24
_MAX_BYTES = 1 << 28
_MOST_OVERLAP = 8


def picture_observers(rules: Rules) -> tuple[str, ...]:
    """Those that some type has a look for, with the first of sprites leading; and Block2D."""
    drawn = dict.fromkeys(str(name) for one in rules.types.values() for name in one.appearances)
    declared = [str(name) for name in rules.document.environment.observers]
    kinds = {name: ObserverOptions(rules, name, False).kind for name in [*declared, *IMAGE_KINDS]}
    names = [name for name, kind in kinds.items() if kind in IMAGE_KINDS and name in drawn]
    names.sort(key=lambda name: kinds[name] == "Block2D")
    return tuple(dict.fromkeys([*names, "Block2D"]))


def picture_observer(rules: Rules, name: object, for_player: bool) -> ObserverOptions:
    """None is the game's best."""
    if name is None:
        name = picture_observers(rules)[0]
    options = ObserverOptions.named(rules, name, for_player)
    if options.kind not in IMAGE_KINDS:
        raise InputError(
            f"The observer {options.name!r} makes no pictures. Use {', '.join(IMAGE_KINDS)}, or "
            "an observer of one of these types."
        )
    return options


def projection_of(options: ObserverOptions) -> Projection:
    width, height = options.get("tile_size", (_USUAL_TILE, _USUAL_TILE))
    if options.kind != "Isometric":
        return Projection(width, height)
    rise = options.get("iso_tile_height", 0) // 2 or max(1, width // 4)
    return Projection(width, height, rise, options.get("iso_tile_depth", 0))


def picture_shape(view: View, projection: Projection) -> tuple[int, int, int]:
    width, height = projection.size(*view.shape[1:])
    # Tall isometric tiles make a small picture, but take as long to paint as a large one.
    painted = math.prod(view.shape[1:]) * projection.tile_width * projection.tile_height
    if 3 * max(width * height, painted // _MOST_OVERLAP) > _MAX_BYTES:
        raise InputError(
            f"The observer {view.options.name!r} would make pictures of {width:,}×{height:,} "
            "pixels, which take too much memory or time. Use smaller tiles."
        )
    return 3, width, height
