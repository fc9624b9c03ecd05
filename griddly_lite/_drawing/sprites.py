"""The pixels of looks at one size, made when they are first seen and packed for the painter."""

import math
from typing import Any

import numpy as np
from PIL import Image

from gridarena._base.errors import InputError
from griddly_lite._drawing import shapes
from griddly_lite._drawing.colours import DUSK
from griddly_lite._drawing.looks import Look, Style
from griddly_lite._drawing.painter import BACKGROUND, FIRST_IMAGE, TURNS, Sprite
from griddly_lite._drawing.projection import Projection
from griddly_lite._drawing.shapes import Layer
from griddly_lite._kernel.codes import FIRST_TYPE

_LARGEST_PIXEL_ART = 48
_MAX_SPRITE_PIXELS = 2048 * 2048
_MAX_ATLAS_BYTES = 1 << 29


class Atlas:
    def __init__(self, style: Style, projection: Projection) -> None:
        self._style, self._projection = style, projection
        self._images: list[tuple[Look, int]] = []
        self.wardrobes: list[dict[str, Any]] = [{"looks": []}] * FIRST_TYPE
        self.wardrobes += [{"looks": list(map(self._enter, own))} for own in style.looks]
        self.owners = len(style.owner_colours)
        self.marks = (FIRST_IMAGE + len(self._images)) * TURNS * self.owners
        self.sprites = np.zeros((1, Sprite.WORDS), np.int32)
        self.pixels = np.zeros((1, 0), np.uint8)
        self._used = 0
        self._bounds = 0, 0, projection.tile_width, projection.tile_height

    @property
    def reach(self) -> int:
        left, top, right, bottom = self._bounds
        return self._projection.reach(right - left, bottom - top)

    def add(self, mark: int) -> int:
        """Make the mark's sprite, and return its number."""
        rest, owner = divmod(mark, self.owners)
        image, turns = divmod(rest, TURNS)
        if image < FIRST_IMAGE:
            return self._store(self._ground(image == BACKGROUND), 0, 0, is_raised=False)
        look, variant = self._images[image - FIRST_IMAGE]
        layer, projection = self._draw(look, variant, turns, owner), self._projection
        zoom = projection.tile_width / self._style.projection.tile_width
        left = (projection.tile_width - layer.shape[0]) // 2 + round(look.offset[0] * zoom)
        top = (projection.tile_height - layer.shape[1]) // 2 + round(look.offset[1] * zoom)
        is_raised = not look.is_floor if projection.is_isometric else look.scale > 1
        top -= 0 if look.images else projection.depth  # an image has the depth drawn into it
        return self._store(layer, left, top, is_raised)

    def _enter(self, look: Look) -> dict[str, int]:
        first, count = FIRST_IMAGE + len(self._images), max(1, len(look.images))
        self._images += [(look, variant) for variant in range(count)]
        return {
            "first_image": first,
            "images": count,
            "turns": look.turns,
            "is_floor": look.is_floor,
            "shows_owner": self._style.highlights or look.colour is None,
        }

    def _ground(self, is_level: bool) -> Layer:
        projection = self._projection
        image = self._style.background if is_level else self._style.padding
        if image is not None:
            return _resized(image, (projection.tile_width, projection.tile_height))
        if is_level and projection.is_isometric:
            return shapes.prism("square", 0.96, DUSK, 0, projection.depth, projection)
        return np.zeros((0, 0, 4), np.float32)

    def _draw(self, look: Look, variant: int, turns: int, owner: int) -> Layer:
        style, projection = self._style, self._projection
        tile = projection.tile_width, projection.tile_height
        colour = look.colour or style.owner_colours[owner]
        if projection.is_isometric and not look.images:
            scale = min(look.scale, 1)
            lift = 0 if look.is_floor else max(0, min(tile[0] // 5, tile[1] - 2 * projection.rise))
            layer = shapes.prism(look.shape, scale, colour, turns, lift, projection)
            centre, label_height = (
                (tile[0] / 2, float(tile[1] - projection.rise - lift)),
                tile[0] / 4,
            )
        else:
            room = max(look.scale, 1)
            width, height = round(tile[0] * room), round(tile[1] * room)
            if width * height > _MAX_SPRITE_PIXELS:
                raise self._too_large()
            upright = (height, width) if turns % 2 else (width, height)
            if look.images:
                layer = _centred(look.images[variant], look.scale / room, upright)
            else:
                layer = shapes.flat_shape(look.shape, look.scale / room, colour, upright)
            layer = np.rot90(layer, turns)
            centre, label_height = (width / 2, height / 2), min(tile) * 0.42
        layer = shapes.labelled(layer, look.label, centre, label_height, colour)
        if owner and style.highlights and look.colour is not None:
            line = max(1, round(tile[0] / (28 if projection.is_isometric else 18)))
            layer = shapes.outlined(layer, style.owner_colours[owner], line)
        return layer

    def _store(self, layer: Layer, left: int, top: int, is_raised: bool) -> int:
        planes = np.rint(np.clip(layer, 0, 1) * 255).astype(np.uint8).transpose(2, 0, 1)
        xs, ys = (np.flatnonzero(planes[3].any(axis=axis)) for axis in (1, 0))
        record = [0] * Sprite.WORDS
        if len(xs):
            planes = np.minimum(planes, planes[3])[:, xs[0] : xs[-1] + 1, ys[0] : ys[-1] + 1]
            left, top, (width, height) = left + int(xs[0]), top + int(ys[0]), planes.shape[1:]
            record = [self._used, left, top, width, height, planes[3].min() == 255, is_raised]
            self._append(planes.ravel())
            old = self._bounds
            corner = min(old[0], left), min(old[1], top)
            self._bounds = *corner, max(old[2], left + width), max(old[3], top + height)
        self.sprites = np.vstack([self.sprites, np.array(record, np.int32)])
        return len(self.sprites) - 1

    def _append(self, values: Any) -> None:
        end = self._used + len(values)
        if end > _MAX_ATLAS_BYTES:
            raise self._too_large()
        if end > self.pixels.shape[1]:
            self.pixels = np.pad(self.pixels, [(0, 0), (0, end)])
        self.pixels[0, self._used : end] = values
        self._used = end

    def _too_large(self) -> InputError:
        return InputError(
            f"With tiles of {self._projection.tile_width} pixels the sprites of this game take too "
            "much memory. Use smaller tiles, or a smaller Scale."
        )


def _centred(image: Image.Image, scale: float, size: tuple[int, int]) -> Layer:
    layer = np.zeros((*size, 4), np.float32)
    x, y = (round(side * (1 - scale) / 2) for side in size)
    if 2 * x < size[0] and 2 * y < size[1]:
        layer[x : size[0] - x, y : size[1] - y] = _resized(
            image, (size[0] - 2 * x, size[1] - 2 * y)
        )
    return layer


def _resized(image: Image.Image, size: tuple[int, int]) -> Layer:
    """Pixel art keeps its hard edges when it grows."""
    image, method = image.convert("RGBa"), Image.Resampling.BICUBIC
    if max(image.size) <= _LARGEST_PIXEL_ART and size[0] > image.width:
        times = math.ceil(size[0] / image.width)
        image = image.resize((image.width * times, image.height * times), Image.Resampling.NEAREST)
        method = Image.Resampling.BILINEAR
    return np.asarray(image.resize(size, method), np.float32).swapaxes(0, 1) / np.float32(255)
