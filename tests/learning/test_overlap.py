"""Playing the next rollout while the last is learned from."""

import threading
from dataclasses import replace

import gymnasium as gym
import pytest
import torch
from torch import nn

import gridarena_agents as agents
from gridarena import InputError
from gridarena_agents._config.grid import GridConfig
from gridarena_agents._config.microrts import MicroRTSConfig
from gridarena_agents._config.recipes import starting_point
from gridarena_agents._config.settings import config_from
from gridarena_agents._training.trainer import Trainer
from learners import TINY, weights

SMALL = {"steps": 256, "num_envs": 8, "rollout_steps": 8, "width": 16, "seed": 1, "overlap": True}
MICRORTS = MicroRTSConfig(**SMALL, threads=2, opponent=("past", "randomBiasedAI"), pool_steps=64)
GRID = GridConfig(**SMALL, threads=2, max_steps=5)


class Linear(agents.Network):
    per_actor = True

    def __init__(self, spec):
        super().__init__(spec)
        self.layer = nn.Linear(spec.features, 1 + sum(spec.choices))

    def forward(self, inputs):
        outputs = self.layer(inputs.features * self.scale)
        return outputs[:, 1:], inputs.mean_over_actors(outputs[:, 0])


def trained(config):
    """The trainer, each row of metrics, and whether any rollout was played on another thread."""
    trainer, threads = Trainer(config), set()
    play = trainer.games.play
    trainer.games.play = lambda *given: (threads.add(threading.current_thread()), play(*given))[1]
    rows = []
    while not trainer.finished:
        rows.append(trainer.train_once())
    trainer.close()
    return trainer, rows, len(threads) > 1


@pytest.mark.parametrize(
    "config",
    [MICRORTS, replace(MICRORTS, teacher="lightRushAI"), replace(GRID, network="recurrent")],
    ids=["past selves", "cloning", "memory"],
)
def test_side_by_side_is_the_same_run_as_in_turns(config):
    two, rows, side_by_side = trained(config)
    one, others, also_on_one_thread = trained(replace(config, threads=1))
    assert (side_by_side, also_on_one_thread) == (True, False)
    assert torch.equal(weights(two.network), weights(one.network))
    for name in ("steps", "ticks", "value_loss", "lag"):
        assert [row[name] for row in rows] == [row[name] for row in others]
    assert [row["lag"] for row in rows] == [0, 1, 1, 1]


@pytest.mark.parametrize(("overlap", "players"), [(False, [0, 1, 2, 3]), (True, [0, 0, 1, 2])])
def test_each_rollout_is_played_by_the_network_of_one_update_ago(sandbox, overlap, players):
    class Noting(agents.Method):
        def learn(self, rollout, progress):
            by_version.append({k: v.clone() for k, v in self.network.state_dict().items()})
            rollouts.append(rollout)
            return super().learn(rollout, progress)

    by_version, rollouts = [], []
    agents.register("noting")(Noting)
    network = trained(replace(GRID, method="noting", overlap=overlap))[0].network

    def played_by(rollout, version):
        network.load_state_dict(by_version[version])
        distribution, _ = network.distribution_and_values(rollout.inputs)
        return torch.allclose(distribution.log_prob(rollout.actions), rollout.log_probs, atol=1e-6)

    found = [[version for version in range(4) if played_by(one, version)] for one in rollouts]
    assert found == [[version] for version in players]


class Annealed(Linear):
    temperature = 1.0

    def forward(self, inputs):
        logits, values = super().forward(inputs)
        return logits / self.temperature, values

    def after_update(self, inputs):
        self.temperature /= 2


class Counting(Linear):
    def __init__(self, spec):
        super().__init__(spec)
        self.register_buffer("calls", torch.zeros(()))

    def forward(self, inputs):
        self.calls += 1
        return super().forward(inputs)


class Large(Linear):
    def __init__(self, spec):
        super().__init__(spec)
        outputs = self.layer.out_features
        self.layer = nn.Sequential(nn.Linear(spec.features, 4096), nn.Linear(4096, outputs))


class Growing(agents.Method):
    def __init__(self, setup):
        super().__init__(setup)
        self.network.extra = nn.Linear(1, 1)


class Choosing(agents.Method):
    def actor(self, progress):
        return self.network


@pytest.mark.parametrize(
    ("parts", "lags", "side_by_side"),
    [
        ({"network": Linear}, [0, 1, 1, 1], True),
        ({"wrappers": lambda envs: gym.vector.VectorWrapper(envs)}, [0, 1, 1, 1], True),
        ({"network": Linear, "wrappers": lambda envs: envs}, [0, 1, 1, 1], False),
        ({"network": Large}, [0, 1, 1, 1], False),
        ({"network": Annealed}, [0, 1, 0, 0], True),
        ({"network": Counting}, [0, 0, 0, 0], False),
        ({"method": Growing}, [0, 0, 0, 0], False),
        ({"method": Choosing}, [0, 0, 0, 0], False),
    ],
)
@pytest.mark.filterwarnings("ignore:A copy of the network")
def test_users_parts_overlap_only_where_that_is_safe_and_pays(sandbox, parts, lags, side_by_side):
    for name, part in parts.items():
        agents.register(name)(part)
    names = {name: (name,) if name == "wrappers" else name for name in parts}
    _, rows, on_two_threads = trained(replace(MICRORTS, **names))
    assert ([row["lag"] for row in rows], on_two_threads) == (lags, side_by_side)


def test_a_run_that_loses_its_lag_says_so_and_is_compared_as_such(sandbox):
    usual = agents.train(network=Linear, **TINY)
    with pytest.warns(UserWarning, match="'Counting'.*without overlap") as warned:
        counting = agents.train(network=Counting, **TINY)
    assert sum("overlap" in str(one.message) for one in warned) == 1
    rows = str(agents.compare([usual, counting]))
    assert "network=Linear" in rows
    assert ("overlap=True" in rows, "overlap=False" in rows) == (True, True)


def test_an_error_in_playing_reaches_the_caller(sandbox):
    class Failing(gym.vector.VectorWrapper):
        def step(self, actions):
            if threading.current_thread() is not threading.main_thread():
                raise KeyError("mine")
            return self.env.step(actions)

    with pytest.raises(InputError, match=r"wrapper 'Failing'.*KeyError"):
        agents.train("crates", wrappers=[Failing], exploration="none", threads=2, **SMALL)


def test_an_error_in_learning_stops_the_playing():
    trainer, steps, failed = Trainer(GRID), [], threading.Event()
    trainer.train_once()
    envs = trainer.games._games.envs

    def step(actions, step=envs.step):
        failed.wait()
        steps.append(threading.Event().wait(0.05))
        return step(actions)

    def learn(rollout, progress):
        failed.set()
        raise KeyboardInterrupt

    envs.step, trainer.method.learn = step, learn
    with pytest.raises(KeyboardInterrupt):
        trainer.train_once()
    assert len(steps) < GRID.rollout_steps
    trainer.close()


@pytest.mark.parametrize(
    ("recipe", "given", "overlap", "slots"),
    [
        ("quickstart", {}, True, 128),
        ("masking", {}, False, 1),
        ("mine.toml", {}, True, 256),
        ("crates", {"level": ("3",)}, True, 1024),
        ("crates", {"level": ("0-3",)}, True, 256),
        ("crates", {"network": "flat"}, True, 256),
        ("crates", {"steps": 1_000_000}, True, 256),
        ("coin_rush", {}, True, 256),
    ],
)
def test_which_recipes_overlap_and_take_large_batches(sandbox, recipe, given, overlap, slots):
    (sandbox / "mine.toml").write_text("steps = 9")
    config = config_from(starting_point(recipe, given)[1])
    assert (config.overlap, config.num_envs) == (overlap, slots)
