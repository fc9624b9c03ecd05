"""The papers' networks, and their published weights."""

import gymnasium as gym
import numpy as np
import pytest
import torch
from torch import nn

import gridarena_agents
from gridarena import Error
from gridarena_agents._networks.base import NetworkSpec
from gridarena_agents._networks.fitting import build
from learners import TINY, weights
from scenarios import make_vec

ORDER = (6, 4, 4, 4, 4, 7, 49)


def spec(kind, action_format, side=16, planes=27, width=256, choices=None):
    choices = choices or (ORDER if action_format == "rows" else (side * side, *ORDER))
    return NetworkSpec(kind, planes, choices, width, action_format, (side, side, planes))


@pytest.mark.parametrize(
    ("shape", "count"),
    [
        (spec("small", "unit first"), 387_247),
        (spec("small", "rows"), 5_433_185),
        (spec("impala", "unit first"), 220_175),
        (spec("impala", "rows"), 5_266_113),
        (spec("encoder-decoder", "rows"), 838_191),
        (spec("shallow", "rows", planes=29), 199_215),
    ],
)
def test_the_parameter_counts_are_the_papers(shape, count):
    with torch.device("meta"):
        assert sum(parameter.numel() for parameter in build(shape).parameters()) == count


@pytest.mark.parametrize(
    ("kind", "side", "features"),
    [
        ("small", 10, 288),
        ("mining", 4, 144),
        ("mining", 10, 1152),
        ("mining", 16, 4608),
        ("mining", 24, 800),
    ],
)
def test_where_a_paper_gives_no_count_the_layers_have_its_sizes(kind, side, features):
    choices = side * side, *ORDER[:-1], side * side
    with torch.device("meta"):
        network = build(spec(kind, "one order", side, width=128, choices=choices))
    sizes = {(m.in_features, m.out_features) for m in network.modules() if isinstance(m, nn.Linear)}
    assert sizes == {(features, 128), (128, 2 * side * side + 29), (128, 1)}


def test_the_representation_papers_two_mlps_have_its_sizes():
    network = build(NetworkSpec("mlp", 8, (4, 4), 128, "one order", (5, 9, 8)))
    shapes = [tuple(m.weight.T.shape) for m in network.modules() if isinstance(m, nn.Linear)]
    assert shapes == [(360, 120), (120, 84), (84, 8), (360, 64), (64, 1)]


def test_the_griddly_papers_trunk_has_its_sizes():
    trunk = build(NetworkSpec("pooled", 6, (5,), 512, "joint", (6, 9, 9))).trunk
    layers = [m for m in trunk.modules() if isinstance(m, nn.Conv2d | nn.Linear)]
    assert [len(layer.weight) for layer in layers] == [32, 64, 64, 64, 512, 512]


@pytest.mark.parametrize("kind", ["small", "encoder-decoder", "shallow"])
@pytest.mark.parametrize(("height", "width"), [(8, 8), (16, 16), (5, 11)])
def test_logits_for_the_acting_cells_alone_equal_those_of_the_whole_grid(kind, height, width):
    network = build(NetworkSpec(kind, 27, ORDER, 8, "rows", (height, width, 27)))
    random = np.random.default_rng(0)
    observations = random.integers(2, size=(3, height, width, 27), dtype=np.uint8)
    acting = random.random((3, height * width)) < 0.5
    info = {"action_mask": np.repeat(acting[:, :, None], 78, axis=2)}
    few, _ = network(network.read(observations, info))
    every, _ = network(network.read(observations, info, every_row=True))
    torch.testing.assert_close(few, every[torch.from_numpy(acting.ravel())], atol=1e-4, rtol=1e-4)


def test_a_window_shows_the_cells_round_each_actor_and_nothing_beyond_the_map():
    shape = NetworkSpec("window", 2, ORDER, 8, "rows", (8, 8, 2), options={"radius": 1})
    network = build(shape)
    network.scale.copy_(torch.tensor([1, 0.5]))
    observations = np.arange(1, 49, dtype=np.uint8).reshape(2, 3, 4, 2)
    masks = np.zeros((2, 12, 78), np.int8)
    masks[0, 0] = masks[1, 6] = masks[1, 11] = 1
    inputs = network.read(observations, {"action_mask": masks})
    windows = network.windows(inputs)
    assert windows[:, :, 0].tolist() == [
        [0, 0, 0, 0, 1, 3, 0, 9, 11],
        [27, 29, 31, 35, 37, 39, 43, 45, 47],
        [37, 39, 0, 45, 47, 0, 0, 0, 0],
    ]
    hidden = network.trunk((windows * network.scale).flatten(1)).relu()
    logits, values = network(inputs)
    torch.testing.assert_close(logits, network.actor(hidden))
    torch.testing.assert_close(values[1], network.critic(hidden[1:]).mean())


def as_published(year):
    """Random weights in the layout of the published files."""
    channels = [27, 32, 64, 128, 256] if year == 2021 else [29, 32, 64]
    encoder, actor = [nn.Identity()], []
    for before, after in zip(channels, channels[1:], strict=False):  # noqa: RUF007
        encoder += [nn.Conv2d(before, after, 3, padding=1), nn.MaxPool2d(3, 2, 1), nn.ReLU()]
        outputs = 78 if before == channels[0] else before
        actor = [nn.ConvTranspose2d(after, outputs, 3, 2, 1, 1), nn.ReLU(), *actor]
    code = 256 if year == 2021 else 1024
    agent = nn.Module()
    agent.encoder = nn.Sequential(*(encoder[:-1] if year == 2021 else encoder))
    agent.actor = nn.Sequential(*actor[:-1])
    agent.critic = nn.Sequential(nn.Flatten(), nn.Linear(code, 128), nn.ReLU(), nn.Linear(128, 1))
    if year == 2023:
        agent.register_buffer("mask_value", torch.tensor(-1e8))
    for parameter in agent.parameters():
        nn.init.normal_(parameter, std=0.1)
    return agent


@pytest.mark.parametrize("year", [2021, 2023])
def test_published_weights_give_the_same_policy_and_value(tmp_path, year):
    torch.manual_seed(0)
    agent = as_published(year)
    torch.save(agent.state_dict(), tmp_path / "agent_sota.pt")
    policy = gridarena_agents.load(tmp_path / "agent_sota.pt")
    envs = gym.make_vec(policy.env_id, 2, **policy.env_kwargs)
    observations, info = envs.reset(seed=0)
    probabilities, values = policy.explain(observations, info)

    with torch.no_grad():
        code = agent.encoder(torch.from_numpy(observations).float().permute(0, 3, 1, 2))
        logits = agent.actor(code).permute(0, 2, 3, 1).flatten(1, 2)
        masks = torch.from_numpy(info["action_mask"] != 0)
        parts = torch.where(masks, logits, -1e8).split(ORDER, dim=2)
        expected = torch.cat([part.softmax(2) for part in parts], dim=2) * masks
        np.testing.assert_allclose(probabilities, expected, atol=1e-4)
        np.testing.assert_allclose(values, agent.critic(code)[:, 0], rtol=1e-4)
    assert envs.step(policy(observations, info))[0].shape == observations.shape


def test_a_run_starts_from_published_weights_and_resumes_without_them(tmp_path):
    path, out = tmp_path / "agent_sota.pt", tmp_path / "run"
    torch.save(as_published(2023).state_dict(), path)
    published = weights(gridarena_agents.load(path).network)
    settings = TINY | {"start_from": path, "opponent": "passiveAI", "out": out}
    with pytest.raises(Error, match=r"has the network 'shallow' .* shape \(16, 16, 29\)"):
        gridarena_agents.train("gridnet", **settings)
    gridarena_agents.train("gridnet", network="shallow", observation="planes", **settings)
    path.unlink()
    with pytest.raises(Error, match="Leave start_from out"):
        gridarena_agents.train(out, resume=True, steps=96, start_from="champion")
    gridarena_agents.train(out, resume=True, steps=96, quiet=True)
    # Twelve steps of Adam, of at most 2.5e-4 each
    assert 0 < (weights(gridarena_agents.load(out).network) - published).abs().max() < 3e-3


class Unwanted:
    def __reduce__(self):
        return pytest.fail, ("A pickle was run.",)


def test_only_weights_are_read_from_a_pt_file(tmp_path):
    path = tmp_path / "agent_sota.pt"
    contents = [
        ({"encoder.1.weight": Unwanted()}, "more than weights"),
        ({"weight": torch.ones(1)}, "not the weights of a published"),
        ({"encoder.1.weight": torch.ones(32, 29, 3, 3)}, "not the weights of a published"),
        ([1], "not the weights of a published"),
    ]
    for content, message in contents:
        torch.save(content, path)
        with pytest.raises(Error, match=message):
            gridarena_agents.load(path)
    path.write_bytes(path.read_bytes()[:100])
    with pytest.raises(Error, match="cannot read"):
        gridarena_agents.load(path)


def test_a_policy_explains_only_the_units_that_act(samples):
    policy = gridarena_agents.load(samples / "run-v1")
    observations, info = make_vec(2, **policy.env_kwargs).reset(seed=0)
    probabilities, values = policy.explain(observations, info)
    np.testing.assert_allclose(probabilities.sum(2), info["action_mask"][:, :, 0], atol=1e-6)
    assert not probabilities[info["action_mask"] == 0].any()
    single = policy.explain(observations[1], {"action_mask": info["action_mask"][1]})
    np.testing.assert_allclose(single[1], values[1], atol=1e-5)
