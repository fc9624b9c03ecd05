"""A policy and a feature extractor that make sb3-contrib's MaskablePPO practical on grids.

The stock policy builds one distribution for each of 1,792 components, and the stock convolutions
are too large for a 16×16 board.
"""

import math
from collections.abc import Mapping
from typing import Any

from gymnasium import spaces

from gridarena._base.errors import InputError, needs_extra

with needs_extra(__name__):
    import torch
    from sb3_contrib.common.maskable.distributions import MaskableDistribution
    from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
    from stable_baselines3.common.torch_layers import BaseFeaturesExtractor, MlpExtractor
    from stable_baselines3.common.type_aliases import Schedule
    from torch import Tensor, nn

    from gridarena_agents._networks.distribution import MaskedCategoricals

__all__ = ["GridExtractor", "GridPolicy"]


class GridExtractor(BaseFeaturesExtractor):
    """An SB3 feature extractor whose convolutions keep the grid's size.

    Its features are `channels` numbers for each cell in turn, and suit any SB3 policy. µRTS has its
    channels last; for grid games pass `channels_last=False`.
    """

    def __init__(
        self, observation_space: spaces.Box, channels: int = 32, channels_last: bool = True
    ) -> None:
        shape = observation_space.shape
        if shape is None or len(shape) != 3:
            raise InputError(
                f"GridExtractor needs a grid with three axes, not the shape {shape}. In µRTS, "
                "choose an observation of planes, such as the default."
            )
        planes = shape[-1] if channels_last else shape[0]
        super().__init__(observation_space, math.prod(shape) // planes * channels)
        self._channels_last = channels_last
        self.convolutions = nn.Sequential()
        """The layers."""
        for layer, dilation in enumerate((1, 2, 4)):
            before = channels if layer else planes
            self.convolutions.append(nn.Conv2d(before, channels, 3, 1, dilation, dilation))
            self.convolutions.append(nn.ReLU())

    def forward(self, observations: Tensor) -> Tensor:
        """Return the features of a batch of observations: [batch, cells × channels]."""
        grids = observations.permute(0, 3, 1, 2) if self._channels_last else observations
        features: Tensor = self.convolutions(grids)
        return features.permute(0, 2, 3, 1).flatten(1)


class GridPolicy(MaskableActorCriticPolicy):
    """A MaskablePPO policy for µRTS's grid actions, with one head that all cells share.

    It builds distributions only where a unit acts. With `net_arch`, the layers `pi` are applied to
    each cell, and the layers `vf` to a summary of the board.
    """

    def __init__(
        self,
        observation_space: spaces.Space[Any],
        action_space: spaces.Space[Any],
        lr_schedule: Schedule,
        net_arch: list[int] | dict[str, list[int]] | None = None,
        *args: Any,
        **kwargs: Any,
    ) -> None:
        kwargs.setdefault("features_extractor_class", GridExtractor)
        self._has_net_arch = net_arch is not None
        super().__init__(observation_space, action_space, lr_schedule, net_arch, *args, **kwargs)

    def load_state_dict(self, state_dict: Mapping[str, Any], *args: Any, **kwargs: Any) -> Any:
        """Load weights, rebuilding the layers first if the weights were made without `net_arch`."""
        # SB3 can store a net_arch beside weights that were made without one. The weights decide.
        if self._has_net_arch and "mlp_extractor.critic.0.weight" in state_dict:
            device, rate = self.device, self.optimizer.param_groups[0]["lr"]
            self._has_net_arch = False
            self._build(lambda _: rate)
            self.to(device)
        return super().load_state_dict(state_dict, *args, **kwargs)

    def _build(self, lr_schedule: Schedule) -> None:
        cells = math.prod((self.observation_space.shape or ())[:-1])
        sizes = getattr(self.action_space, "nvec", [])
        if len(sizes) != 7 * cells:
            raise InputError(
                "GridPolicy needs seven action components for each cell. For other action spaces "
                "use MaskablePPO's own MlpPolicy, with GridExtractor if you like."
            )
        channels, layers = self.features_dim // cells, None
        if self._has_net_arch:
            layers = MlpExtractor(channels, self.net_arch, self.activation_fn, self.device)
        self.mlp_extractor = _CellsAndSummary(cells, channels, layers)  # type: ignore[assignment]
        self.action_dist = _CellDistribution([int(size) for size in sizes[:7]])
        self.action_net = self.action_dist.proba_distribution_net(self.mlp_extractor.latent_dim_pi)
        self.value_net = nn.Linear(self.mlp_extractor.latent_dim_vf, 1)
        gains = {self.pi_features_extractor: 2**0.5, self.vf_features_extractor: 2**0.5}
        gains |= {self.mlp_extractor: 2**0.5, self.action_net: 0.01, self.value_net: 1.0}  # type: ignore[dict-item]
        for module, gain in gains.items() if self.ortho_init else ():
            for layer in module.modules():
                self.init_weights(layer, gain)
        self.optimizer = self.optimizer_class(
            self.parameters(), **{"lr": lr_schedule(1), **self.optimizer_kwargs}
        )


class _CellsAndSummary(nn.Module):
    """Gives the actor each cell with a summary of the board added, and the critic the summary."""

    def __init__(self, cells: int, channels: int, layers: MlpExtractor | None) -> None:
        super().__init__()
        self._shape = cells, channels
        self.context = nn.Linear(2 * channels, channels)
        self.layers = layers
        if layers is None:
            self.latent_dim_pi, self.latent_dim_vf = channels, 128
            self.critic = nn.Sequential(nn.Linear(2 * channels, self.latent_dim_vf), nn.ReLU())
        else:
            self.latent_dim_pi, self.latent_dim_vf = layers.latent_dim_pi, layers.latent_dim_vf
            self.summary = nn.Sequential(nn.Linear(2 * channels, channels), nn.ReLU())

    def forward(self, features: Tensor) -> tuple[Tensor, Tensor]:
        return self.forward_actor(features), self.forward_critic(features)

    def forward_actor(self, features: Tensor) -> Tensor:
        context: Tensor = self.context(self._summary(features))
        cells = (features.reshape(-1, *self._shape) + context.unsqueeze(1)).relu()
        return cells if self.layers is None else self.layers.forward_actor(cells)

    def forward_critic(self, features: Tensor) -> Tensor:
        if self.layers is None:
            return self.critic(self._summary(features))  # type: ignore[no-any-return]
        return self.layers.forward_critic(self.summary(self._summary(features)))

    def _summary(self, features: Tensor) -> Tensor:
        cells = features.reshape(-1, *self._shape)
        return torch.cat([cells.mean(1), cells.amax(1)], dim=1)


class _CellDistribution(MaskableDistribution):
    """Without a mask every cell acts."""

    def __init__(self, sizes: list[int]) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self._sizes = sizes
        self._firsts = [sum(sizes[:component]) for component in range(len(sizes))]

    def proba_distribution_net(self, channels: int) -> nn.Module:
        return nn.Linear(channels, sum(self._sizes))

    def proba_distribution(self, action_logits: Tensor) -> "_CellDistribution":
        self._logits = action_logits  # [batch, cells, choices]
        self._masked: tuple[tuple[Tensor, ...], MaskedCategoricals] | None = None
        return self

    def apply_masking(self, masks: Any) -> None:
        given = torch.ones_like(self._logits) if masks is None else torch.as_tensor(masks)
        by_cell = given.to(self._logits.device).reshape(self._logits.shape).bool()
        # A cell that allows at most the value 0 of each component has nothing to choose.
        others = by_cell.clone()
        others[:, :, self._firsts] = False
        acting = others.any(-1).nonzero(as_tuple=True)
        choices = MaskedCategoricals(self._logits[acting], by_cell[acting], self._sizes)
        self._masked = acting, choices

    def log_prob(self, actions: Tensor) -> Tensor:
        acting, choices = self._actors()
        by_cell = actions.reshape(*self._logits.shape[:2], -1)
        return self._sum_by_state(choices.log_prob(by_cell[acting].long()))

    def entropy(self) -> Tensor:
        return self._sum_by_state(self._actors()[1].entropy())

    def sample(self) -> Tensor:
        return self._spread(self._actors()[1].sample(None))

    def mode(self) -> Tensor:
        return self._spread(self._actors()[1].mode())

    def actions_from_params(self, action_logits: Tensor, deterministic: bool = False) -> Tensor:
        return self.proba_distribution(action_logits).get_actions(deterministic)

    def log_prob_from_params(self, action_logits: Tensor) -> tuple[Tensor, Tensor]:
        actions = self.actions_from_params(action_logits)
        return actions, self.log_prob(actions)

    def _actors(self) -> tuple[tuple[Tensor, ...], MaskedCategoricals]:
        if self._masked is None:
            self.apply_masking(None)
        assert self._masked is not None
        return self._masked

    def _sum_by_state(self, by_actor: Tensor) -> Tensor:
        return by_actor.new_zeros(len(self._logits)).index_add(0, self._actors()[0][0], by_actor)

    def _spread(self, by_actor: Tensor) -> Tensor:
        actions = by_actor.new_zeros(*self._logits.shape[:2], len(self._sizes))
        actions[self._actors()[0]] = by_actor
        return actions.flatten(1)
