"""How a group of slots sees the game and gives orders: the options, and the spaces they make."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from gymnasium.spaces import Box

from gridarena._base.errors import InputError
from gridarena._core.batch import Array
from gridarena._core.options import checked_values
from gridarena._spaces import MaskedMultiDiscrete
from gym_microrts._game import features
from gym_microrts._game.rules import Rules
from gym_microrts._game.survey_features import SURVEY_GROUPS
from gym_microrts._game.unit_types import STANDARD
from gym_microrts._sim.option_table import ENCODING_OPTIONS, USUAL_ACTING_UNITS
from gym_microrts.actions import UNIT_CHOICES, GridLayout

_DTYPES: dict[str, type[np.integer]] = {
    "planes": np.uint8,
    "planes27": np.uint8,
    "rich": np.uint8,
    "units": np.int8,
    "survey": np.int8,
    "table": np.int32,
}
_PER_UNIT = {"units": features.UNIT_GROUPS, "survey": SURVEY_GROUPS}


@dataclass(frozen=True)
class Encoding:
    rules: Rules
    observation: str
    actions: str
    strict_masks: bool
    wait_ticks: int
    rows: int
    """Rows of the mask and the actions: one for each cell, or for each unit asked in one step."""

    @classmethod
    def from_options(cls, rules: Rules, given: Mapping[str, Any]) -> "Encoding":
        """Takes its own options from those given."""
        values = checked_values(ENCODING_OPTIONS, given)
        seen, most = values["observation"], values["max_acting_units"]
        if seen == "planes27" and rules.fog:
            raise InputError('"planes27" has no planes for fog: use observation="planes".')
        acted = values["actions"] or ("units" if seen in _PER_UNIT else "grid")
        if acted == "units":
            _require_standard_types(rules)
            rows = most or USUAL_ACTING_UNITS
        elif seen in _PER_UNIT:
            raise InputError(
                f'observation="{seen}" has a row for each acting unit, and so needs per-unit '
                'actions: use actions="units".'
            )
        elif most is not None:
            raise InputError('max_acting_units has an effect only with actions="units".')
        else:
            rows = rules.width * rules.height
        return cls(rules, seen, acted, values["strict_masks"], values["wait_ticks"], rows)

    @cached_property
    def components(self) -> dict[str, int]:
        """The name and the number of values of each component of a row of actions."""
        if self.actions == "units":
            return {"choice": len(UNIT_CHOICES)}
        return GridLayout.of(self.rules.table).components

    @cached_property
    def features(self) -> list[features.Feature]:
        """One for each entry along the observation's last axis."""
        if self.observation in _PER_UNIT:
            return features.flatten(_PER_UNIT[self.observation])
        if self.observation == "table":
            return features.flatten([features.TABLE_GROUP])
        groups = features.plane_groups(self.rules.table, self.rules.fog)
        if self.observation == "rich":
            groups.append(features.rich_group(self.rules.table))
        return features.flatten(groups)[: -2 if self.observation == "planes27" else None]

    @property
    def observation_shape(self) -> tuple[int, ...]:
        height, width = self.rules.height, self.rules.width
        leading = dict.fromkeys(_PER_UNIT, (self.rows,)) | {"table": (height * width,)}
        return *leading.get(self.observation, (height, width)), len(self.features)

    @property
    def observation_dtype(self) -> type[np.integer]:
        return _DTYPES[self.observation]

    @property
    def mask_shape(self) -> tuple[int, int]:
        return self.rows, sum(self.components.values())

    def allowed(self, actions: Array, masks: Array) -> Array:
        """For rows of components and their rows of the mask, whether the mask permits each."""
        if self.actions == "units":
            return np.asarray(np.take_along_axis(masks, actions, axis=-1)[..., 0] != 0)
        return GridLayout.of(self.rules.table).allowed(actions, masks)

    def observation_space(self) -> Box:
        _, lows, highs, _ = zip(*self.features, strict=True)
        low, high = (
            np.broadcast_to(np.array(bounds, self.observation_dtype), self.observation_shape).copy()
            for bounds in (lows, highs)
        )
        return Box(low, high, dtype=self.observation_dtype)

    def action_space(self) -> MaskedMultiDiscrete:
        return MaskedMultiDiscrete(np.tile(list(self.components.values()), self.rows))


def _require_standard_types(rules: Rules) -> None:
    table = rules.table
    if table.names != STANDARD.names or any("Resource" in row.produces for row in table.types):
        raise InputError(
            f"Per-unit actions need the unit types {', '.join(STANDARD.names)}, in this order, and "
            'none may produce a Resource. With this unit table use actions="grid".'
        )
