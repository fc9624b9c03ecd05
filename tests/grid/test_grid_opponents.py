import copy
import pickle

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from tiny_games import RIGHT

import gridarena
import griddly_lite
from gridarena import InputError

# The first to reach a coin wins. Each has its own lane.
RACE = """
Environment:
  Name: Race
  Player: {Count: 3, AvatarObject: runner}
  Variables: [{Name: coins, PerPlayer: true}]
  Termination: {Win: [gte: [coins, 1]]}
  Levels:
    - "A1 . . c\\nA2 . . c\\nA3 . . c"
    - "A1 c\\nA2 c\\nA3 c"
Objects:
  - {Name: runner, MapCharacter: A, Variables: [Name: steps]}
  - {Name: coin, MapCharacter: c}
Actions:
  - Name: move
    Behaviours:
      - Src: {Object: runner, Commands: [mov: _dest, incr: steps]}
        Dst: {Object: _empty}
      - Src: {Object: runner, Commands: [incr: coins, reward: 1]}
        Dst: {Object: coin, Commands: [remove: true]}
"""


def make(slots=4, game=RACE, **options):
    return gym.make_vec("GridGame-v0", slots, game=game, **options)


def runs_right(observations, info):
    return np.full(len(observations), RIGHT)


class Watcher:
    def __init__(self, **env_kwargs):
        self.seen = []
        if env_kwargs:
            self.env_kwargs = env_kwargs

    def __call__(self, observations, info):
        self.seen.append((observations, info | {"game_states": list(info["game_states"])}))
        return np.zeros(len(observations), int)


def play(envs, steps=30):
    seen = []
    for step in range(steps):
        observations, rewards, *_, info = envs.step(np.full(envs.num_envs, step % 5))
        seen.append([observations.tolist(), rewards.tolist(), info["seat"].tolist()])
    return seen


def test_a_list_is_dealt_round_the_games():
    envs = make(6, opponent=["idle", "self", runs_right], seat=2)
    assert envs.opponents == ("idle", "self", "self", "self", runs_right, "idle")
    assert envs.reset(seed=0)[1]["seat"].tolist() == [2, 0, 1, 2, 2, 2]
    for _ in range(3):
        _, rewards, terminated, _, info = envs.step([RIGHT, 0, RIGHT, 0, 0, 0])
    assert info["result"].tolist() == [1, -1, 1, -1, -1, 0]
    assert rewards.tolist() == [1, 0, 1, 0, 0, 0]
    assert terminated.tolist() == [True] * 5 + [False]
    assert [state.player for state in envs.game_states] == [3, 1, 2, 3, 3, 3]


def test_an_opponent_that_gets_no_game_is_warned_of():
    with pytest.warns(UserWarning, match=r"no game for \['random'\]"):
        make(1, opponent=["idle", "random"])


def test_a_single_environment_takes_an_opponent():
    env = gym.make("GridGame-v0", game="skirmish", opponent="random", seat="random")
    check_env(env.unwrapped, skip_render_check=True)


def test_a_random_seat_is_drawn_for_each_episode_and_kept_in_it():
    envs = make(60, opponent="idle", seat="random", max_steps=2)
    seats = [envs.reset(seed=0)[1]["seat"]] + [envs.step([0] * 60)[-1]["seat"] for _ in range(3)]
    assert np.bincount(seats[0]).min() > 10
    assert (seats[0] == seats[1:3]).all()
    assert 10 < (seats[0] == seats[3]).sum() < 35


@pytest.mark.parametrize("repeats", [1, 2])
def test_random_draws_evenly_from_the_legal_actions(repeats):
    level = "A1 . . . . . .\n. A2 . . . . A3\n. . . . . . ."
    envs = make(900, opponent="random", level=level, actions_per_step=repeats)
    envs.reset(seed=0)
    envs.step(np.zeros(envs.action_space.shape, int))
    moves = np.bincount([one.avatars[2].variables["steps"] for one in envs.game_states])
    assert len(moves) == repeats + 1
    assert moves[0] / 900 == pytest.approx(0.2**repeats, abs=0.035)


def test_a_policy_gets_the_other_seats_as_it_observes_them():
    watcher = Watcher(observer="Entity")
    envs = make(2, opponent=watcher, seat=1)
    envs.reset(seed=0)
    for _ in range(2):
        envs.step([RIGHT, 0])
    envs.copy_game(0, [1])
    envs.step([0, 0])
    (_, first), (_, second), (observations, third) = watcher.seen
    assert first["seat"].tolist() == [0, 2, 0, 2]
    assert [state.player for state in first["game_states"]] == [1, 3, 1, 3]
    starts = [one["episode_start"].tolist() for one in (first, second, third)]
    assert starts == [[True] * 4, [False] * 4, [False, False, True, True]]
    plain = make(3, observer="Entity")
    expected = plain.set_state(make_after_two_steps().get_state(game=0))[0]
    assert (observations == expected[[0, 2, 0, 2]]).all()


def make_after_two_steps():
    envs = make(1, opponent="idle", seat=1)
    envs.reset(seed=0)
    envs.step([RIGHT])
    envs.step([RIGHT])
    return envs


def test_snapshots_and_copies_go_on_exactly_whatever_is_sampled():
    options = {"opponent": ["random", "self"], "seat": "random", "level": [0, 1], "max_steps": 4}
    envs, other = make(8, **options), make(8, **options)
    envs.reset(seed=1)
    play(envs, 7)
    state, copies = envs.get_state(), [copy.deepcopy(envs), pickle.loads(pickle.dumps(envs))]
    expected = play(envs)
    other.set_state(state)
    other.sample_actions()
    assert [play(one) for one in (other, *copies)] == [expected] * 3


def test_a_forked_game_keeps_its_seat_and_a_seed_gives_it_other_opponents():
    envs, forks = (make(slots, opponent="random", seat="random") for slots in (9, 6))
    source = envs.reset(seed=0)[1]["seat"].argmax()
    state = envs.get_state(game=source)
    assert forks.set_state(state)[1]["seat"].tolist() == [2] * 6
    assert (
        len(
            {
                str([step[0][slot] for step in steps])
                for steps in [play(forks, 4)]
                for slot in range(6)
            }
        )
        == 1
    )
    forks.set_state(state, seed=3)
    assert (
        len(
            {
                str([step[0][slot] for step in steps])
                for steps in [play(forks, 4)]
                for slot in range(6)
            }
        )
        > 1
    )
    assert make(1, opponent="idle").set_state(state)[1]["seat"].tolist() == [0]


def test_a_stored_snapshot_with_a_seating_opens(samples):
    env = gym.make("GridGame-v0", game=RACE, opponent="random", seat="random").unwrapped
    _, info = env.set_state((samples / "grid-seating-v1.state").read_bytes())
    assert (info["seat"], env.game_state.tick) == (2, 1)


def test_a_replay_has_every_seat(tmp_path):
    envs = make(1, opponent=runs_right, seat=1, record=tmp_path)
    envs.reset(seed=0)
    for _ in range(3):
        envs.step([0])
    (path,) = tmp_path.glob("*-loss.*")
    actions = [[step.action for step in gridarena.transitions(path, seat)] for seat in range(3)]
    assert actions == [[RIGHT] * 3, [0] * 3, [RIGHT] * 3]


def test_a_refused_action_changes_nothing():
    envs = make(2, opponent=["random", lambda observations, info: [9, 9]])
    envs.reset(seed=0)
    state = envs.get_state()
    with pytest.raises(InputError, match="action of env 1, id is 7"):
        envs.step([0, 7])
    with pytest.raises(InputError, match="The opponent <lambda>: in the action of env 0"):
        envs.step([0, 0])
    assert envs.get_state() == state


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"opponent": "randon"}, "Did you mean 'random'"),
        ({"opponent": 3}, "policy for a grid game, not 3"),
        ({"opponent": []}, "empty"),
        ({"opponent": "idle", "seat": 3}, "seat, unless"),
        ({"seat": 1}, "needs an opponent"),
        ({"opponent": ["idle", "idle", "self"]}, "Use 5"),
        ({"opponent": "idle", "game": "maze"}, "one player"),
    ],
)
def test_bad_options_name_their_cause(options, message):
    with pytest.raises(InputError, match=message):
        make(**options)


def test_a_reset_can_give_each_game_its_level():
    envs = make(3, level=[0, 1], opponent="idle")
    _, info = envs.reset(options={"level": [1, "A1 A2 A3", 0]})
    assert info["level"].tolist() == [1, -1, 0]
    assert [state.width for state in envs.game_states] == [2, 3, 4]
    with pytest.raises(InputError, match="one for each of 3 games"):
        envs.reset(options={"level": [0, 1]})


def test_a_game_knows_whether_its_players_compete():
    names = "coin_rush", "skirmish", "airlock", "maze"
    assert [griddly_lite.load_game(one).is_competitive for one in names] == [
        True,
        True,
        False,
        False,
    ]
