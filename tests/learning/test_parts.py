"""Users' networks, methods, wrappers and mask transforms, through the public API."""

import ast
import signal
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest
import safetensors.torch
import torch
from torch import nn

import gridarena_agents as agents
from gridarena import InputError
from learners import TINY, weights

pytestmark = pytest.mark.usefixtures("sandbox")


class Linear(agents.Network):
    per_actor = True

    def __init__(self, spec, dropout=0.0):
        super().__init__(spec)
        self.dropout = nn.Dropout(dropout)
        self.pi = nn.Linear(spec.features, sum(spec.choices))
        self.v = nn.Linear(spec.features, 1)

    def forward(self, inputs):
        x = self.dropout(inputs.features * self.scale)
        return self.pi(x), inputs.mean_over_actors(self.v(x)[:, 0])


class L2(agents.Method):
    def __init__(self, setup, weight=1e-4):
        super().__init__(setup)
        self.weight = weight

    def loss(self, network, batch, entropy_weight):
        loss, statistics = super().loss(network, batch, entropy_weight)
        l2 = sum(p.square().sum() for p in network.parameters())
        return loss + self.weight * l2, statistics | {"l2": l2.detach()}


def trained(*recipe, **settings):
    return weights(agents.load(agents.train(*recipe, **TINY | settings)).network)


@pytest.mark.parametrize("recipe", ["quickstart", "crates", "masking"])
def test_the_same_parts_train_resume_and_are_evaluated_on_either_engine(recipe):
    agents.register("linear")(Linear)
    agents.register("l2")(L2)
    agents.register("normalized")(gym.wrappers.vector.NormalizeReward)
    rows, parts = [], {"network": "linear", "method": "l2", "wrappers": ["normalized"]}
    run = agents.train(recipe, on_update=rows.append, max_steps=6, **parts, **TINY)
    assert rows == run.metrics
    assert [row["steps"] for row in rows] == [32, 64]
    assert rows[0]["l2"] > 0
    resumed = agents.train(run, resume=True, steps=96, eval_games=2, quiet=True)
    assert resumed.metrics[:2] == rows
    assert resumed.metrics[2]["l2"] > 0
    assert resumed.evaluation == agents.evaluate(run.folder, games=2) != []


def test_classes_stand_in_for_names_and_options_reach_the_parts_that_take_them():
    small, large = (
        agents.train(network=Linear, method=L2, options={"weight": weight, "dropout": 0.5}, **TINY)
        for weight in (0, 100)
    )
    assert (large.settings["network"], large.settings["method"]) == ("Linear", "L2")
    assert large.metrics[-1]["l2"] < small.metrics[-1]["l2"]
    network = agents.load(large).network
    assert (network.dropout.p, network.training) == (0.5, False)
    with pytest.raises(InputError, match="Did you mean 'weight'"):
        agents.train(method=L2, options={"wieght": 1}, **TINY)


def test_a_seed_repeats_a_run_whose_network_draws_random_numbers():
    first, second = (trained(network=Linear, options={"dropout": 0.5}) for _ in range(2))
    assert torch.equal(first, second)


def test_training_leaves_the_process_as_it_found_it():
    def handler(number, frame):
        pass

    previous, threads = signal.signal(signal.SIGTERM, handler), torch.get_num_threads()
    torch.set_num_threads(3)
    stream = torch.get_rng_state()
    try:
        agents.train(**TINY | {"eval_games": 2, "max_steps": 9})
        assert (signal.getsignal(signal.SIGTERM), torch.get_num_threads()) == (handler, 3)
        assert torch.equal(stream, torch.get_rng_state())
    finally:
        signal.signal(signal.SIGTERM, previous)
        torch.set_num_threads(threads)


def test_on_update_stops_a_run_by_returning_true_or_by_raising():
    long = TINY | {"steps": 10**6}
    assert len(agents.train(on_update=lambda row: row["updates"] == 3, **long).metrics) == 3
    with pytest.raises(ZeroDivisionError):
        agents.train(out="a", on_update=lambda row: 1 / (row["updates"] - 2), **long)
    assert len(agents.train("a", resume=True, steps=96).metrics) == 3


def test_a_methods_own_modules_are_trained_and_survive_a_resume():
    seen = []

    class Predicting(agents.Method):
        def __init__(self, setup):
            super().__init__(setup)
            self.head = nn.Linear(1, 1)

        def loss(self, network, batch, entropy_weight):
            loss, statistics = super().loss(network, batch, entropy_weight)
            seen.append(self.head.bias.item())
            return loss + (self.head.bias - 5).square().sum(), statistics

    run = agents.train(method=Predicting, **TINY)
    stored = safetensors.torch.load_file(run.folder / "checkpoint.safetensors")
    agents.train(run, resume=True, steps=96)
    assert seen == sorted(set(seen))
    assert seen[4] == stored["helpers.method.network.own_head.bias"].item()


def test_a_users_loss_combines_with_a_teacher_and_with_curiosity_on_either_engine():
    cloned = agents.train(method=L2, teacher="marshal", cloning_share=0.5, **TINY)
    assert [("agreement" in row, "l2" in row) for row in cloned.metrics] == [(1, 0), (0, 1)]
    for recipe in ("quickstart", "maze", "a2c"):
        last = agents.train(recipe, method=L2, curiosity=0.5, **TINY).metrics[-1]
        assert min(last["l2"], last["novelty"]) > 0


def test_a_wrapper_gets_the_scheduled_reward_and_the_metrics_keep_the_games_own():
    material_weights = []

    def doubled(envs):
        def double(rewards):
            material_weights.append(envs.unwrapped.material_weight)
            return 2 * rewards + 1

        return gym.wrappers.vector.TransformReward(envs, double)

    settings = {"material_weight": 1.0, "final_material_weight": 0.0, "max_steps": 1}
    last = agents.train(wrappers=[doubled], **settings, **TINY).metrics[-1]
    assert material_weights == [1.0] * 8 + [0.5] * 8
    assert last["wrapped_reward"] == pytest.approx(2 * last["episode_reward"] + 1)


def test_any_option_of_the_environment_can_be_set_and_follows_the_agent():
    run = agents.train(env_options={"frame_skip": 4, "record": "games"}, max_steps=20, **TINY)
    options = agents.load(run).env_kwargs
    assert (options["frame_skip"], "record" in options) == (4, False)
    assert list(Path("games").iterdir())
    with pytest.raises(InputError, match="Did you mean 'frame_skip'"):
        agents.train(env_options={"frame_skp": 4}, **TINY)
    with pytest.raises(InputError, match="The trainer chooses autoreset_mode"):
        agents.train(env_options={"autoreset_mode": "SameStep"}, **TINY)


def test_a_mask_transform_decides_what_is_drawn_and_follows_the_run():
    points = []

    class OnlyWait(agents.MaskTransform):
        def for_acting(self, legal, generator):
            points.append(self.progress)
            legal[:, 1:] = False
            return legal

    run = agents.train(masks=OnlyWait, **TINY)
    assert (set(points), run.metrics[-1]["entropy"]) == ({0.0, 0.5}, 0)
    # An untrained network is uniform, and few of the 35 choices are legal.
    assert 0.6 < run.metrics[0]["invalid_probability"] < 0.95
    early = agents.train(masks=OnlyWait, on_update=lambda row: True, **TINY)
    assert agents.load(early).agent.transform.progress == 0.5
    waiting, free = agents.load(run), agents.load(run, masks="full", seed=0)
    seen = gym.make_vec(free.env_id, 8, **free.env_kwargs).reset(seed=0)
    assert (waiting(*seen).any(), free(*seen).any()) == (False, True)


class WideValues(Linear):
    def forward(self, inputs):
        logits, values = super().forward(inputs)
        return logits, values[:, None]


class WrongSize(Linear):
    def forward(self, inputs):
        return self.pi(inputs.features[:, 1:].float())


class Unreduced(agents.Method):
    def loss(self, network, batch, entropy_weight):
        return network(batch.inputs)[1], {}


class Listed(agents.Method):
    def __init__(self, setup):
        super().__init__(setup)
        self.heads = [nn.Linear(1, 1)]

    def loss(self, network, batch, entropy_weight):
        return self.heads[0].weight.sum(), {}


def not_a_number(envs):
    return gym.wrappers.vector.TransformReward(envs, lambda rewards: rewards * np.nan)


class Floats(agents.MaskTransform):
    def for_acting(self, legal, generator):
        return legal.float()


class Stricter(agents.MaskTransform):
    def for_learning(self, legal, acting):
        return acting & False


class Column(gym.vector.VectorRewardWrapper):
    def rewards(self, rewards):
        return rewards[:, np.newaxis]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"network": WideValues}, r"network 'WideValues' returned .* values \[states\] = \[4\]"),
        ({"network": WrongSize}, r"network 'WrongSize' failed .*test_parts.py:\d+"),
        ({"network": Linear, "curiosity": 1}, r"'Linear' returned .* \[states, value_heads\]"),
        ({"network": Linear, "observation": "table"}, "Choose from: attention"),
        ({"network": nn.Linear}, "is not a part"),
        ({"network": L2}, "is not a network"),
        ({"method": Unreduced}, "method 'Unreduced' returned loss with the shape"),
        ({"method": Listed}, r"'Listed' uses a parameter of shape \[1, 1\] that nothing trains"),
        ({"wrappers": [not_a_number]}, "'not_a_number' returned a reward that is NaN"),
        ({"masks": Floats}, "for_acting of the mask transform 'Floats' returned torch.float32"),
        ({"masks": Stricter}, "'Stricter' lets the agent draw actions"),
        ({"wrappers": [Column]}, "wrapper 'Column' returned rewards"),
        ({"wrappers": [gym.wrappers.vector.FlattenObservation]}, "'FlattenObservation' changes"),
        ({"wrappers": [gym.wrappers.NormalizeReward]}, "uses a vector environment"),
        ({"options": {"x": object()}}, "the run stores it"),
    ],
)
def test_a_faulty_part_fails_at_once_by_name_and_leaves_the_folder_free(settings, message):
    with pytest.raises(InputError, match=message):
        agents.train(out="a", **settings, **TINY)
    assert not list(Path().glob("a/*"))


def test_our_names_cannot_be_taken_but_a_file_can_register_its_own_again():
    with pytest.raises(InputError, match="taken by gridarena"):
        agents.register("units")(Linear)
    agents.register("mine")(WideValues)
    agents.register("mine")(Linear)
    assert agents.train(network="mine", **TINY).metrics


def test_a_checkpoint_says_what_to_import_and_imports_nothing_itself(cli, new_process):
    Path("parts.py").write_text((Path(__file__).parents[2] / "examples/own_network.py").read_text())
    agents.allow_code("parts.py")
    agents.train(out="a", network="deep", **TINY)
    new_process()
    for command in (["eval", "a"], ["train", "--resume", "a"], ["league", "a", "passiveAI"]):
        status, _, errors = cli(*command)
        assert (status, "--import parts.py" in errors, "whole" in errors) == (2, True, False)
    Path("parts.py").write_text(Path("parts.py").read_text().replace("self.value", "self.critic"))
    assert "code that the run was trained with" in cli("eval", "a", "--import", "parts.py")[2]


def test_a_file_that_cannot_be_imported_is_named_with_its_line(cli):
    Path("parts.py").write_text("x = 1\ny = z\n")
    status, _, errors = cli("train", "--import", "parts.py")
    assert (status, "parts.py:2): NameError" in errors) == (2, True)
    assert "not a Python file" in cli("train", "--import", "nowhere.py")[2]


@pytest.mark.parametrize(
    "path",
    [
        *Path(agents.__file__).parent.glob("_parts/*.py"),
        *Path(__file__).parents[2].glob("examples/*.py"),
    ],
    ids=lambda path: path.name,
)
def test_the_examples_and_two_of_our_networks_use_public_names_alone(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            names = [getattr(node, "module", ""), *(alias.name for alias in node.names)]
            assert not [name for name in names if "._" in f".{name}"]
        if isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == "agents":
            assert node.attr in agents.__all__


def test_every_public_name_is_there_and_documented():
    assert all(getattr(agents, name).__doc__ for name in agents.__all__)


@pytest.mark.slow
def test_weights_and_biases_gets_the_metrics_offline(monkeypatch, tmp_path):
    import wandb

    monkeypatch.setenv("WANDB_MODE", "offline")
    monkeypatch.setenv("WANDB_ERROR_REPORTING", "false")
    for name in ("WANDB_CACHE_DIR", "WANDB_CONFIG_DIR", "WANDB_DATA_DIR"):
        monkeypatch.setenv(name, str(tmp_path))
    run = agents.train(wandb="trial", **TINY)
    wandb.teardown()
    [log] = run.folder.glob("wandb/offline-run-*/*.wandb")
    assert repr(run.metrics[-1]["value_loss"]).encode() in log.read_bytes()
