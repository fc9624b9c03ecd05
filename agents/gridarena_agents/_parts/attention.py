"""Attention over a list of things: µRTS's unit table, or a grid game's Entity observer."""

import torch
from torch import Tensor, nn

import gridarena_agents as agents

_TYPES = 256
_VALUES = 8
"""A column's values from −1 on each get an input of their own. Larger ones share the last."""
_REACH = 7
"""Offsets up to this far are told apart."""
_SIDE = 2 * _REACH + 1
_PLACES = 64


class _Look(nn.Module):
    """Each actor attends to the entities, and updates itself with what it finds."""

    def __init__(self, width: int, size: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.norm = nn.LayerNorm(width)
        self.query = agents.initialised(nn.Linear(width, heads * size), gain=size**-0.5)
        self.update = agents.head(width + heads * size, width, width, gain=0.5)

    def forward(self, actors: Tensor, entities: Tensor, absent: Tensor) -> Tensor:
        # With one query an actor, projecting it costs far less than making keys and values.
        own = self.norm(actors)
        queries = self.query(own).view(len(actors), self.heads, -1)
        weights = torch.baddbmm(absent, queries, entities.transpose(1, 2)).softmax(2)
        change: Tensor = self.update(torch.cat([own, (weights @ entities).flatten(1)], dim=1))
        return actors + change


@agents.register("attention")
class AttentionNetwork(agents.Network):
    """Embeds each row's raw columns, and lets each actor attend to all the rows.

    In µRTS an actor sees each unit at its offset from itself. It plays maps and levels of any size.
    """

    any_size = True

    @classmethod
    def fitted(cls, spec: agents.NetworkSpec) -> agents.NetworkSpec | None:
        return spec if spec.observation in ("table", "entities") else None

    def __init__(
        self, spec: agents.NetworkSpec, heads: int = 4, layers: int = 1, entity_size: int = 48
    ) -> None:
        super().__init__(spec)
        names, width, size = spec.feature_names, spec.width, entity_size
        self.orders_units = spec.observation == "table"
        if self.orders_units:
            self.info_keys = ("board_width", *(() if spec.orders_cells else ("unit_cells", "seat")))
        self.type_column, self.x_column = names.index("type"), names.index("x")
        # An ID is only a serial number.
        self.columns = [index for index, name in enumerate(names) if name != "id"]
        self.types = nn.Embedding(_TYPES, size)
        self.values = agents.initialised(nn.Linear(len(self.columns) * (_VALUES + 1), size), 1.0)
        if self.orders_units:
            self.offsets = nn.Parameter(torch.zeros(_SIDE * _SIDE, size))
            self.along = nn.Parameter(torch.randn(2, _SIDE, size).cumsum(1) * 0.2)
        else:
            self.along = nn.Parameter(torch.randn(2, _PLACES, size) * 0.5)
        self.start = agents.initialised(nn.Linear(2 * size, width))
        self.looks = nn.ModuleList(_Look(width, size, heads) for _ in range(layers))
        self.norm = nn.LayerNorm(width)
        self.actor = agents.head(width, width, sum(spec.choices), gain=0.01)
        self.critic = agents.head(width, width // 2, spec.value_heads, gain=1.0)

    def forward(self, inputs: agents.Inputs) -> tuple[Tensor, Tensor]:
        # The rows in use come first, and have a first column above 0.
        present = inputs.features[:, :, 0] > 0
        present[:, 0] = True
        rows = int(present.sum(1).max())
        table, present = inputs.features[:, :rows].long(), present[:, :rows]
        entities = self._embedded(table, present)
        summary = entities.sum(1) / present.sum(1, keepdim=True)
        places = table[:, :, self.x_column : self.x_column + 2]
        if self.orders_units:
            entities, summary, present = (
                one.index_select(0, inputs.states) for one in (entities, summary, present)
            )
            offsets = self._offsets(inputs, places)
            is_self = (offsets == 0).all(2) & present
            own = (is_self[:, None].to(entities.dtype) @ entities).squeeze(1)
            across, down = (offsets.clamp(-_REACH, _REACH) + _REACH).unbind(2)
            by_offset = (self.along[0, :, None] + self.along[1, None]).flatten(0, 1) + self.offsets
            where = by_offset.index_select(0, (across * _SIDE + down).flatten())
        else:
            own, (x, y) = summary, places.clamp(0, _PLACES - 1).flatten(0, 1).unbind(1)
            where = self.along[0].index_select(0, x) + self.along[1].index_select(0, y)
        entities = (entities + where.view(entities.shape)).relu_()
        absent = (present[:, None].to(entities.dtype) - 1) * 1e9
        actors = self.start(torch.cat([own, summary], dim=1))
        for look in self.looks:
            actors = look(actors, entities, absent)
        actors = self.norm(actors)
        return self.actor(actors), inputs.mean_over_actors(self.critic(actors).squeeze(1))

    def _embedded(self, table: Tensor, present: Tensor) -> Tensor:
        """[states, rows, size], with zeros in the rows that are not in use."""
        used = present.flatten().nonzero().squeeze(1)
        rows = table.flatten(0, 1).index_select(0, used)
        values = rows[:, self.columns]
        encoded = self.scale.new_zeros(*values.shape, _VALUES + 1)
        encoded.scatter_(2, (values[:, :, None] + 1).clamp(0, _VALUES - 1), 1.0)
        encoded[:, :, _VALUES] = values.sign() * values.abs().float().log1p() / 2
        types = rows[:, self.type_column].clamp(0, _TYPES - 1)
        vectors = self.values(encoded.flatten(1)) + 0.5 * self.types.weight.index_select(0, types)
        spread: Tensor = vectors.new_zeros(present.numel(), vectors.shape[1]).index_copy(
            0, used, vectors
        )
        return spread.view(*present.shape, -1)

    def _offsets(self, inputs: agents.Inputs, places: Tensor) -> Tensor:
        """[actors, rows, 2]: from each actor to each unit."""
        states, info = inputs.states, inputs.info
        cells = inputs.rows if self.spec.orders_cells else info["unit_cells"][states, inputs.rows]
        width = info["board_width"][states]
        offsets = places[states] - torch.stack([cells % width, cells // width], dim=1)[:, None]
        if self.spec.orders_cells:
            return offsets
        # Player 1's per-unit actions are turned by 180°, so its view must be too.
        return offsets * (1 - 2 * info["seat"][states])[:, None, None]
