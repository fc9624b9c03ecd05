import gymnasium as gym
import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.evaluation import evaluate_policy
from stable_baselines3.common.vec_env import DummyVecEnv, SubprocVecEnv, VecMonitor

import gridarena
from gridarena_agents.sb3 import GridExtractor, GridPolicy

MINING = {"map": "baseTwoWorkers4x4", "max_steps": 200, "reward_weight": [0, 1, 0, 0, 0, 0]}


@pytest.fixture(autouse=True)
def _one_thread():
    torch.set_num_threads(1)


def test_maskable_ppo_improves_its_return(tmp_path):
    envs = VecMonitor(gridarena.sb3_env("MicroRTS-v0", 32, skip_ticks=True, **MINING))
    model = MaskablePPO(GridPolicy, envs, 3e-3, n_steps=32, batch_size=256, n_epochs=2, seed=0)
    before, _ = evaluate_policy(model, envs, 64, deterministic=False)
    model.learn(25_000)
    model.save(tmp_path / "model")
    after, _ = evaluate_policy(MaskablePPO.load(tmp_path / "model"), envs, 64, deterministic=False)
    assert after > 2 * before > 0


@pytest.mark.parametrize("vec_env", [DummyVecEnv, SubprocVecEnv])
def test_maskable_ppo_runs_under_sb3s_own_vector_envs(vec_env):
    envs = vec_env([lambda: gym.make("gym_microrts:MicroRTS-v0", **{**MINING, "max_steps": 9})] * 2)
    model = MaskablePPO(GridPolicy, envs, n_steps=16, batch_size=32, n_epochs=1).learn(32)
    envs.close()
    assert model.rollout_buffer.episode_starts.sum() == 4


def test_the_extractor_suits_the_stock_policy_too():
    envs = gridarena.sb3_env("MicroRTS-v0", 2, actions="units", max_acting_units=2, **MINING)
    extractor = {"features_extractor_class": GridExtractor}
    model = MaskablePPO("MlpPolicy", envs, n_steps=8, batch_size=16, policy_kwargs=extractor)
    assert model.learn(16).num_timesteps == 16
    with pytest.raises(gridarena.Error, match="MlpPolicy"):
        MaskablePPO(GridPolicy, envs)


def test_the_policy_draws_only_legal_actions_and_empty_cells_add_nothing():
    envs = gridarena.sb3_env("MicroRTS-v0", 2, map="baseTwoWorkers4x4", opponent="self")
    observations, masks = torch.as_tensor(envs.reset()), envs.action_masks()
    policy = MaskablePPO(GridPolicy, envs).policy
    actions, _, log_probs = policy(observations, action_masks=masks)
    kinds = masks.reshape(2, 16, 78)[..., :6]
    drawn = np.take_along_axis(kinds, actions.numpy().reshape(2, 16, 7)[..., :1], axis=2)
    assert drawn.all()
    # Player 1 has only a Base, which can wait or produce, in two directions.
    assert log_probs[1].item() == pytest.approx(-np.log(4), abs=0.1)


def test_a_time_limit_is_marked_for_bootstrapping_and_keeps_its_last_observation():
    envs = gridarena.sb3_env(
        "MicroRTS-v0", 2, observation="table", max_steps=2, render_mode="rgb_array"
    )
    envs.reset()
    for ends in (False, True):
        observations, _, dones, infos = envs.step(envs.sample_actions())
        assert dones.tolist() == [info["TimeLimit.truncated"] for info in infos] == [ends] * 2
    assert (infos[0]["terminal_observation"][0, -1], observations[0, 0, -1]) == (2, 0)
    assert infos[0]["elapsed_ticks"] == 1
    assert envs.render().ndim == 3
    envs.set_attr("reward_weight", [1] * 6)
    assert (envs.get_attr("reward_weight")[0].sum(), envs.has_attr("nothing")) == (6, False)


def test_the_policy_obeys_a_mask_that_forbids_waiting():
    envs = gridarena.sb3_env("MicroRTS-v0", 8, map="basesWorkers4x4")
    observations, masks = torch.as_tensor(envs.reset()), envs.action_masks().reshape(8, 16, 78)
    acting = masks[..., 1:6].any(-1)
    masks[acting, 0] = False
    actions = MaskablePPO(GridPolicy, envs).policy(observations, action_masks=masks)[0]
    assert acting.any()
    assert ((actions.numpy().reshape(8, 16, 7)[..., 0] > 0) == acting).all()


def test_the_policy_obeys_net_arch_and_keeps_it_when_saved(tmp_path):
    envs = gridarena.sb3_env("MicroRTS-v0", 2, **MINING)
    layers = {"net_arch": {"pi": [11], "vf": [13, 7]}}
    model = MaskablePPO(GridPolicy, envs, n_steps=8, batch_size=16, policy_kwargs=layers).learn(16)
    model.save(tmp_path / "model")
    policy = MaskablePPO.load(tmp_path / "model").policy
    assert (policy.action_net.in_features, policy.value_net.in_features) == (11, 7)


@pytest.mark.parametrize("name", ["sb3-model-v1", "sb3-model-net-arch-v1"])
def test_a_stored_model_gives_its_values_and_learns_on(name, samples):
    envs = gridarena.sb3_env("MicroRTS-v0", 2, map="basesWorkers4x4")
    model = MaskablePPO.load(samples / f"{name}.zip", envs)
    envs.seed(0)
    value = model.policy.predict_values(torch.as_tensor(envs.reset()))[0].item()
    assert value == pytest.approx(float((samples / f"{name}.txt").read_text()), abs=1e-5)
    assert model.learn(16).num_timesteps == 16


def test_episode_statistics_reach_sb3s_logger_without_a_monitor():
    envs = gridarena.sb3_env("MicroRTS-v0", 2, **{**MINING, "max_steps": 60})
    model = MaskablePPO(GridPolicy, envs, n_steps=120, batch_size=240, n_epochs=1, seed=0)
    model.learn(240)
    assert [episode["l"] for episode in model.ep_info_buffer] == [60] * 4
    monitored, episodes = VecMonitor(gridarena.sb3_env("MicroRTS-v0", 2, **MINING)), []
    for one in (monitored, gridarena.sb3_env("MicroRTS-v0", 2, **MINING)):
        one.seed(1)
        one.reset()
        for _ in range(400):
            infos = one.step(one.unwrapped.sample_actions())[-1]
        episodes.append([(info["episode"]["r"], info["episode"]["l"]) for info in infos])
    assert episodes[0] == episodes[1]
    assert sum(total for total, _ in episodes[0]) > 0
