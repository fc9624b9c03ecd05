"""Plays the next rollout while the last is being learned from, as Cleanba does.

A copy of the network plays, which is always exactly one update behind. So nothing depends on which
thread is faster, and a run on one thread, where the two take turns, is the same run.
"""

import warnings
from collections.abc import Callable
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from typing import TypeVar

import torch
from torch.utils.flop_counter import FlopCounterMode

from gridarena_agents._config.training import TrainConfig
from gridarena_agents._networks.base import Network
from gridarena_agents._networks.inputs import Inputs

Played = TypeVar("Played")
Learned = TypeVar("Learned")

_STATES_COMPARED = 4
_MOST_FLOPS = 4e6
"""For a state's forward passes in an update. Beyond it, learning is best done on all cores."""


class Overlap:
    def __init__(
        self, network: Network, copy: Network, config: TrainConfig, thread_safe: bool
    ) -> None:
        self._network, self._copy, self._config = network, copy, config
        self._may_start_player = thread_safe and config.thread_count > 1 and config.device == "cpu"
        self._player: ThreadPoolExecutor | None = None
        self._can_play, self._is_cancelled = True, False

    @torch.no_grad()
    def refresh(self, inputs: Inputs) -> bool:
        """Brings the copy up to date. Returns whether it can play in the network's place.

        It cannot if the network keeps more than its state dict, or changes as it plays. Then it
        never does again, so that the run does not switch between two methods.
        """
        if self._can_play and not self._is_faithful(inputs):
            self._can_play = False
            warnings.warn(
                f"A copy of the network {self._network.spec.name!r} with the same state dict plays "
                "differently, or changes as it plays, so this run goes on without overlap. Give "
                "--no-overlap to it, and to the runs that you compare it with.",
                stacklevel=1,
            )
        return self._can_play

    @property
    def is_side_by_side(self) -> bool:
        return self._player is not None

    def actor(self) -> Network:
        if self._is_cancelled:
            raise CancelledError
        return self._copy

    def run(
        self,
        play: Callable[[], Played],
        learn: Callable[[int], Learned],
        limit_games: Callable[[int | None], None],
    ) -> tuple[Played, Learned]:
        """`play` acts through `actor`, and `learn` gets its number of threads.

        Both have ended when this returns or raises.
        """
        threads = self._config.thread_count
        if self._player is None:
            return play(), learn(threads)
        limit_games(threads - threads // 2)
        self._is_cancelled = False
        playing = self._player.submit(play)
        try:
            learned = learn(threads // 2)
            limit_games(None)
            return playing.result(), learned
        finally:
            self._is_cancelled = True
            wait([playing])

    def close(self) -> None:
        if self._player:
            self._player.shutdown(wait=False)

    def _is_faithful(self, inputs: Inputs) -> bool:
        network, copy = self._network, self._copy
        try:
            copy.load_state_dict(network.state_dict())
        except RuntimeError:  # A method has added to the network.
            return False
        count = min(_STATES_COMPARED, len(inputs.counts))
        few, _ = inputs.select(torch.arange(count, device=inputs.counts.device))
        outputs = copy.outputs(few)
        if not all(map(torch.equal, copy.buffers(), network.buffers())):
            return False
        if not all(map(torch.equal, outputs, network.outputs(few))):
            return False
        if self._may_start_player:
            self._may_start_player = False
            self._start_player_if_it_pays(few)
        return True

    def _start_player_if_it_pays(self, inputs: Inputs) -> None:
        with FlopCounterMode(display=False) as counter:
            self._copy.outputs(inputs)
        if counter.get_total_flops() * self._config.epochs <= _MOST_FLOPS * len(inputs.counts):
            self._player = ThreadPoolExecutor(1, "player")
            # Torch has a count for each thread, which it takes from the last set on first use.
            torch.set_num_threads(1)
            self._player.submit(torch.get_num_threads).result()
