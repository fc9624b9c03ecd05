"""The keys of a game file that only affect pictures.

A game with mistakes in them still plays, so every mistake is a warning and the default is used.
"""

# ruff: noqa: RUF009 (`key` makes a dataclass field)

import math
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from griddly_lite._language.nodes import Items, Node
from griddly_lite._language.problems import Place, Problems, Word
from griddly_lite._language.shapes import (
    FLAG,
    NAMES,
    PAIR,
    PROSE,
    TEXT,
    Forgiving,
    Integer,
    Keyed,
    Number,
    OneOf,
    Record,
    Schema,
    Shape,
    key,
)

Rgb: TypeAlias = tuple[float, float, float]
"""Each from 0 to 1."""

IMAGE_KINDS = ("Block2D", "Sprite2D", "Isometric")
SHAPES = ("square", "triangle", "circle", "pentagon", "hexagon")
IMAGES_OF_MODE = {"WALL_2": 2, "WALL_16": 16}
LARGEST_TILE = 512
_BRIGHTEST = 10
"""Above this a colour is taken to be in bytes. One of Griddly's own games has a green of 7."""


class Colour(Shape):
    def __init__(self, *, or_player: bool = False) -> None:
        self._or_player = or_player
        self._part = Number(0, math.inf, "Write it from 0 to 1.")

    def read(self, node: Node, problems: Problems) -> Rgb | str | None:
        if self._or_player and node == "PLAYER":
            return "PLAYER"
        if not isinstance(node, Items) or len(node.items) != 3:
            advice = "Write red, green and blue from 0 to 1, like [1, 0.5, 0]"
            advice += ", or PLAYER for the owner's colour." if self._or_player else "."
            problems.warn(node.place, "this must be a colour", advice)
            return None
        red, green, blue = (self._part.read(item, problems) or 0.0 for item in node.items)
        if max(red, green, blue) > _BRIGHTEST:
            problems.warn(node.place, "the parts of a colour go from 0 to 1", "Divide by 255.")
        return min(red, 1.0), min(green, 1.0), min(blue, 1.0)

    def schema(self) -> Schema:
        rgb = {"type": "array", "items": self._part.schema(), "minItems": 3, "maxItems": 3}
        return {"anyOf": [rgb, {"const": "PLAYER"}]} if self._or_player else rgb


class TileSize(Shape):
    """One side, or both."""

    _side = Integer(1, LARGEST_TILE)

    def read(self, node: Node, problems: Problems) -> tuple[int, int] | None:
        sides = node.items if isinstance(node, Items) and len(node.items) == 2 else [node] * 2
        x, y = (self._side.read(side, problems) for side in sides)
        return (x, y) if x and y else None

    def schema(self) -> Schema:
        both = {"type": "array", "items": self._side.schema(), "minItems": 2, "maxItems": 2}
        return {"anyOf": [self._side.schema(), both]}


def look_key(name: str, shape: Shape, meaning: str, default: Any, *kinds: str) -> Any:
    """A key that the observers of `kinds` read; by default all that make pictures."""
    return key(name, Forgiving(shape), meaning, default, kinds or IMAGE_KINDS)


@dataclass(frozen=True)
class Resources:
    place: Place
    image_path: Word | None = key("ImagePath", TEXT, "The folder that images are in.", None)
    shader_path: Word | None = key("ShaderPath", TEXT, "Griddly's shaders. Not used here.", None)


@dataclass(frozen=True)
class Shader:
    place: Place
    globals: tuple[Word, ...] = key("GlobalVariables", NAMES, "Passed to Griddly's shaders.", ())
    variables: tuple[Word, ...] = key("ObjectVariables", NAMES, "Passed to Griddly's shaders.", ())
    avatar_mode: str = key(
        "ObserverAvatarMode",
        OneOf("NONE", "GRAYSCALE", "DARKEN", "REMOVE", "HIGHLIGHT"),
        "How the global picture marks what the avatars see.",
        "NONE",
    )
    highlight_colour: Rgb | None = key(
        "ObserverAvatarHighlightColor", Colour(), "For the mode HIGHLIGHT.", None
    )


@dataclass(frozen=True)
class Picture(Keyed):
    """The options of an observer that makes pictures. None means that the key is not given."""

    tile_size: tuple[int, int] | None = look_key(
        "TileSize", TileSize(), "Pixels for each cell: one number, or [x, y]. Default: 24.", None
    )
    background_colour: Rgb | None = look_key(
        "BackgroundColor", Colour(), "Behind everything. Default: black.", None
    )
    background_tile: Word | None = look_key(
        "BackgroundTile", TEXT, "The image under every cell.", None, "Sprite2D", "Isometric"
    )
    padding_tile: Word | None = look_key(
        "PaddingTile", TEXT, "The image outside the level.", None, "Sprite2D", "Isometric"
    )
    iso_tile_height: int | None = look_key(
        "IsoTileHeight", Integer(0, LARGEST_TILE), "Of a tile's top face.", None, "Isometric"
    )
    iso_tile_depth: int | None = look_key(
        "IsoTileDepth", Integer(0, LARGEST_TILE), "Of a floor tile's side.", None, "Isometric"
    )
    highlight_players: bool | None = look_key(
        "HighlightPlayers", FLAG, "Outline in the owner's colour. Default: with two or more.", None
    )
    rotate_avatar_image: bool | None = look_key(
        "RotateAvatarImage", FLAG, "Turn the avatar's picture as it turns. Default: true.", None
    )
    resources: Resources | None = look_key(
        "ResourceConfig", Record(Resources), "Where files are.", None
    )
    shader: Shader | None = look_key("Shader", Record(Shader), "For Griddly's shaders.", None)


@dataclass(frozen=True)
class Appearance(Keyed):
    """One picture of an object type, for one observer."""

    shape: str = look_key("Shape", OneOf(*SHAPES), "What is drawn.", "square", "Block2D")
    colour: Rgb | Literal["PLAYER"] = look_key(
        "Color", Colour(or_player=True), "Red, green, blue; or PLAYER.", (1.0,) * 3, "Block2D"
    )
    scale: float = look_key(
        "Scale", Number(0, math.inf, "1 fills the tile."), "Its size; 1 fills the tile.", 1.0
    )
    images: tuple[Word, ...] = look_key(
        "Image", NAMES, "A path; or several, for a TilingMode.", (), "Sprite2D", "Isometric"
    )
    tiling: str = look_key(
        "TilingMode",
        OneOf("NONE", "WALL_2", "WALL_16", "ISO_FLOOR"),
        "WALL_2 and WALL_16 choose among that many images by the neighbours of the same type.",
        "NONE",
        "Sprite2D",
        "Isometric",
    )
    offset: tuple[int, int] = look_key("Offset", PAIR, "In pixels.", (0, 0), "Isometric")
    size: str = look_key("Size", PROSE, "Ignored; one of Griddly's games has it. Use Scale.", "")
