"""What an image observer draws for each object type, with stand-ins for whatever is missing."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from PIL import Image

from griddly_lite._compiler.views import ObserverOptions
from griddly_lite._drawing.colours import (
    BLACK,
    SLATE,
    Colour,
    distinct_colour,
    from_fractions,
    owner_colours,
)
from griddly_lite._drawing.embedding import with_images
from griddly_lite._drawing.images import ImageFolders, UnusableImageError
from griddly_lite._drawing.observers import picture_observers, projection_of
from griddly_lite._drawing.projection import Projection
from griddly_lite._language.game import Game, report
from griddly_lite._language.looks import IMAGES_OF_MODE, Appearance
from griddly_lite._language.problems import Place, Problem, Word, quoted
from griddly_lite._language.rules import Rules
from griddly_lite._language.spec import ObjectType

_STAND_IN_SHAPES = ("circle", "square", "pentagon", "hexagon")
_MOST_TILES = 8
"""How far a sprite may be scaled or offset."""
_MOST_PROBLEMS = 50


@dataclass(frozen=True)
class Look:
    images: tuple[Image.Image, ...] = ()
    """One, or one for each set of neighbours. With none, the shape is drawn."""
    shape: str = "square"
    colour: Colour | None = SLATE
    """None stands for the owner's."""
    label: str = ""
    scale: float = 1
    offset: tuple[int, int] = (0, 0)
    is_floor: bool = False
    turns: bool = True


@dataclass(frozen=True)
class Style:
    """One image observer of one game."""

    projection: Projection
    backdrop: Colour
    background: Image.Image | None
    padding: Image.Image | None
    highlights: bool
    owner_colours: tuple[Colour, ...]
    looks: tuple[tuple[Look, ...], ...]
    """By Vector channel, then by tile."""

    @staticmethod
    def read(game: Game, options: ObserverOptions, strict: bool) -> "Style":
        """Warns of every stand-in. With `strict`, an unusable image is an error."""
        reader = _Reader(game, options)
        style = reader.style()
        report(reader.problems, strict)
        report(reader.stand_ins(), strict=False)
        return style


def image_problems(game: Game) -> list[Problem]:
    """Of every observer that the game has looks for."""
    return [problem for reader in _read_everything(game) for problem in reader.problems]


def portable_text(game: Game) -> str:
    """The game's text, with the author's own images in it."""
    found = (reader.folders.authors_own for reader in _read_everything(game))
    return with_images(game.text, {key: image for own in found for key, image in own.items()})


def image_files(game: Game) -> list[Path]:
    """Where its images are looked for, whether they are there or not."""
    return [path for reader in _read_everything(game) for path in reader.folders.looked_for]


def _read_everything(game: Game) -> Iterator["_Reader"]:
    for name in picture_observers(game.rules):
        reader = _Reader(game, ObserverOptions.named(game.rules, name))
        reader.style()
        yield reader


class _Reader:
    def __init__(self, game: Game, options: ObserverOptions) -> None:
        self._rules, self._options = game.rules, options
        resources = options.get("resources")
        self.folders = ImageFolders(game, resources.image_path if resources else None)
        self._found: dict[str, Problem] = {}
        self._strips: dict[tuple[str, int], list[Image.Image]] = {}
        self._bare: list[ObjectType] = []
        self._active = _types_in_rules(game.rules)

    @property
    def problems(self) -> list[Problem]:
        return list(self._found.values())[:_MOST_PROBLEMS]

    def stand_ins(self) -> list[Problem]:
        if not self._bare:
            return []
        names = ", ".join(quoted(one.name) for one in self._bare[:10])
        names += ", ..." * (len(self._bare) > 10)
        name, is_block = self._options.name, self._options.kind == "Block2D"
        example = "Shape: circle, Color: [1, 0.6, 0]" if is_block else "Image: hero.png"
        message = f"the observer {quoted(name)} draws plain shapes for {names}"
        advice = f"Give each a look of its own, like Observers: {{{name}: {{{example}}}}}."
        return [Problem(self._bare[0].name.place, message, advice, is_error=False)]

    def style(self) -> Style:
        rules, get = self._rules, self._options.get
        has_images = self._options.kind != "Block2D"
        background, padding = (
            self._image(name) if name and has_images else None
            for name in (get("background_tile"), get("padding_tile"))
        )
        return Style(
            projection_of(self._options),
            from_fractions(get("background_colour", BLACK)),
            background,
            padding or background,
            get("highlight_players", rules.players > 1),
            owner_colours(rules),
            tuple(self._looks(kind, number) for number, kind in enumerate(rules.types.values())),
        )

    def _looks(self, kind: ObjectType, number: int) -> tuple[Look, ...]:
        options, given = self._options, _appearances(kind)
        own = next((given[n] for n in (options.name, options.kind) if given.get(n)), ())
        if not own:
            self._bare.append(kind)
        if options.kind == "Block2D":
            looks = [*map(_block, own)] or self._shapes(kind, number)
        else:
            looks = shapes = self._shapes(kind, number)
            if own:
                spare = (shapes[min(tile, len(shapes) - 1)] for tile in range(len(own)))
                looks = [self._sprite(*pair) for pair in zip(own, spare, strict=True)]
        is_fixed = kind.name == self._rules.avatar and not options.get("rotate_avatar_image", True)
        is_flat = options.kind != "Isometric"
        return tuple(
            replace(look, turns=not is_fixed and (is_flat or not look.images)) for look in looks
        )

    def _shapes(self, kind: ObjectType, number: int) -> list[Look]:
        """The type's Block2D looks, or else one that tells it from the others."""
        if blocks := _appearances(kind).get("Block2D"):
            return [*map(_block, blocks)]
        label = str(kind.character or kind.name[:1])
        if kind.name == self._rules.avatar:
            colour = None if self._rules.players > 1 else (235, 238, 245)
            return [Look(shape="triangle", colour=colour, scale=0.8)]
        if kind.name not in self._active:
            # No rule names it, so it is a wall. Only a second kind of wall needs a label.
            is_only = len(self._rules.types.keys() - self._active) == 1
            return [Look(label="" if is_only else label)]
        shape = _STAND_IN_SHAPES[number % len(_STAND_IN_SHAPES)]
        scale = 0.72 if shape == "square" else 0.86
        return [Look(shape=shape, colour=distinct_colour(number + 2), label=label, scale=scale)]

    def _sprite(self, given: Appearance, spare: Look) -> Look:
        is_isometric = self._options.kind == "Isometric"
        spare = replace(spare, is_floor=given.tiling == "ISO_FLOOR" and is_isometric)
        if not given.images:
            return spare  # the checker has warned
        count = IMAGES_OF_MODE.get(given.tiling, 1)
        read = [self._image(name) for name in given.images[:count]]
        images = [image for image in read if image is not None]
        if len(images) < len(read):
            return spare
        if len(images) == 1 < count:
            if (given.images[0], count) not in self._strips:
                self._strips[given.images[0], count] = _cut(images[0], count)
            images = self._strips[given.images[0], count]
            if len(images) == 1:
                message = f"the image {quoted(given.images[0])} is no strip of {count} tiles"
                self._warn(given.images[0].place, message, "Put them side by side, or list them.")
        limit = _MOST_TILES * projection_of(self._options).tile_width
        x, y = (min(max(part, -limit), limit) for part in given.offset)
        return Look(
            tuple(images if len(images) == count else images[:1]),
            scale=min(given.scale, _MOST_TILES),
            offset=(x, y) if is_isometric else (0, 0),
            is_floor=spare.is_floor,
        )

    def _image(self, name: Word) -> Image.Image | None:
        try:
            return self.folders.read(name)
        except UnusableImageError as error:
            self._warn(name.place, f"the image {quoted(name)} {error.args[0]}", error.args[1])
            return None

    def _warn(self, place: Place, message: str, advice: str) -> None:
        self._found.setdefault(message, Problem(place, message, advice, is_error=False))


def _appearances(kind: ObjectType) -> dict[str, tuple[Appearance, ...]]:
    return {str(name): looks for name, looks in kind.appearances.items()}


def _block(given: Appearance) -> Look:
    colour = None if given.colour == "PLAYER" else from_fractions(given.colour)
    return Look(shape=str(given.shape), colour=colour, scale=min(given.scale, _MOST_TILES))


def _cut(image: Image.Image, count: int) -> list[Image.Image]:
    """A strip of tiles side by side. An image that is too narrow for that is a single tile."""
    width = image.width // count
    if image.width % count or 3 * width < 2 * image.height:
        return [image]
    return [image.crop((n * width, 0, (n + 1) * width, image.height)) for n in range(count)]


def _types_in_rules(rules: Rules) -> set[str]:
    return {name for side in rules.sides for name in side.types} | {rules.avatar or ""}
