import json

import gymnasium as gym
import pytest

import gridarena_agents

QUICK = ["--threads=1", "--steps=512", "--num-envs=7", "--rollout-steps=8", "--eval-games=4"]


def test_plain_ppo_learns_to_open_the_vault(tmp_path, cli):
    flags = "--exploration none --seed 1 --threads 1 --steps 50000 --num-envs 64 --max-steps 40"
    assert cli("train", "vault", "--out", tmp_path, *flags.split())[0] == 0
    (score,) = json.loads(cli("eval", tmp_path, "--json", "--games", 50)[1])
    assert score["win_rate"] > 0.9


@pytest.mark.parametrize("game", ["maze", "archery", "airlock", "skirmish"])
def test_every_kind_of_game_trains_and_its_policy_plays_valid_actions(tmp_path, cli, game):
    assert cli("train", "--game", game, "--level", 0, 1, "--out", tmp_path, *QUICK)[0] == 0
    policy = gridarena_agents.load(tmp_path)
    envs = gym.make_vec(policy.env_id, 4, **policy.env_kwargs)
    observations, info = envs.reset(seed=0)
    actions = policy(observations, info)
    for mask, action in zip(info["joint_action_mask"], actions.reshape(4, -1), strict=True):
        assert mask[*action] or not action.any()
    assert envs.step(actions)[0].shape == observations.shape


@pytest.mark.parametrize(
    ("game", "flags"),
    [
        ("maze", "--observer Sprite2D --tile-size 4"),
        ("crates", "--observer Block2D --network pooled --curiosity 0.5"),
        ("skirmish", "--observer Block2D --tile-size 3 --masks none --invalid-penalty 0.1"),
        ("vault", "--observer Isometric --masks naive"),
    ],
)
def test_pictures_and_masking_regimes_are_flags(tmp_path, cli, game, flags):
    assert cli("train", game, *flags.split(), "--max-steps=5", "--out", tmp_path, *QUICK)[0] == 0
    policy = gridarena_agents.load(tmp_path)
    envs = gym.make_vec(policy.env_id, 2, **policy.env_kwargs)
    observations, info = envs.reset(seed=0)
    assert observations.shape[1] == 3
    assert policy(observations, info) in envs.action_space


def first_inputs(policy):
    envs = gym.make_vec(policy.env_id, 1, **policy.env_kwargs)
    return policy.network.read(*envs.reset(seed=0))


def test_the_flat_network_reads_only_what_differs_from_the_first_picture(tmp_path, cli):
    assert (
        cli(
            "train",
            "workshop",
            "--observer=Sprite2D",
            "--exploration=none",
            "--out",
            tmp_path,
            *QUICK,
        )[0]
        == 0
    )
    policy, read = gridarena_agents.load(tmp_path), []
    policy.network.tiles.register_forward_pre_hook(lambda _, given: read.append(given[0]))
    inputs = first_inputs(policy)
    inputs.features[0, 1, 2, 3] ^= 128
    policy.network(inputs)
    assert read[0].nonzero().tolist() == [[0, 1, 2, 3]]


def test_a_network_of_version_1_reads_pictures_as_it_did(samples):
    policy = gridarena_agents.load(samples / "run-v1-pictures")
    _, values = policy.network(first_inputs(policy))
    # As 0.1.0 computes it.
    assert values.item() == pytest.approx(0.00276564, rel=1e-4)


def test_a_run_from_a_file_outlives_the_file(tmp_path, cli):
    path, run = tmp_path / "mine.yaml", tmp_path / "run"
    cli("new", path)
    assert cli("train", path, "--out", run, *QUICK)[0] == 0
    path.unlink()
    assert cli("train", "--resume", run, "--steps", 1024)[0] == 0
    policy = gridarena_agents.load(run)
    env = gym.make(policy.env_id, **policy.env_kwargs)
    assert policy(*env.reset()) in env.action_space


def test_a_recipe_can_name_a_game_beside_it(tmp_path, cli):
    cli("new", tmp_path / "mine.yaml")
    (tmp_path / "recipe.toml").write_text('game = "mine.yaml"\nlevel = 0\n')
    assert cli("train", tmp_path / "recipe.toml", "--out", tmp_path / "run", *QUICK)[0] == 0
    assert "no opponents" in cli("eval", tmp_path / "run", "--opponent", "passiveAI")[2]


def test_training_refuses_what_it_cannot_read(tmp_path, cli):
    assert "Vector" in cli("train", "maze", "--observer", "ASCII", "--out", tmp_path)[2]
    assert "Did you mean 'maze'" in cli("train", "mazee", "--out", tmp_path)[2]
