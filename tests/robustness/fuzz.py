"""Feeds damaged input to every reader, and random actions to both engines.

A case may succeed or raise a `gridarena.Error`; anything else is a fault, and so is taking long.
The tests run the first seeds. For a long run: python tests/robustness/fuzz.py --minutes 20
"""

import contextlib
import gzip
import io
import json
import random
import tempfile
import time
import traceback
import warnings
from collections import Counter
from dataclasses import replace
from pathlib import Path

import gymnasium as gym
import numpy as np
import safetensors
import safetensors.torch
import torch
import tyro
import yaml

import damage
import gridarena_agents
from gridarena import Error
from gridarena._cli import main as command
from gridarena._core.snapshot import SnapshotFormat
from gridarena._viewer.playback import open_replay
from gridarena_agents._config.grid import GridConfig
from gridarena_agents._config.microrts import MicroRTSConfig, TaskConfig
from gridarena_agents._config.recipes import _bundled as bundled_recipes
from gridarena_agents._config.recipes import load_recipe
from gridarena_agents._config.settings import config_from, self_contained
from gridarena_agents._policies.checkpoint import load_checkpoint
from gridarena_agents._training.trainer import Trainer
from griddly_lite._language.catalogue import bundled, find_game
from gym_microrts import generate_map
from gym_microrts._play.bots import BUILT_IN

SAMPLES = Path(__file__).parent.parent / "samples"
SLOW_SECONDS = 10
TINY = {"steps": 10**6, "num_envs": 2, "rollout_steps": 4, "width": 8, "threads": 1}
RUNS = [
    MicroRTSConfig(**TINY, opponent=("past", "randomAI"), pool_size=1),
    TaskConfig(**TINY, task="Mining4x4", network="mining", optimizer="rmsprop"),
    GridConfig(**TINY, game="maze", curiosity=0.5),
]


def play(envs, chance, steps=30):
    """Legal actions, and now and then any that the space holds."""
    numbers = np.random.default_rng(chance.getrandbits(32))
    space = envs.single_action_space
    for _ in range(steps):
        actions = envs.sample_actions()
        if chance.random() < 0.3:
            actions = numbers.integers(
                getattr(space, "nvec", None) if space.shape else space.n, size=actions.shape
            )
        envs.step(actions)


@contextlib.contextmanager
def opened(env_id, slots, chance, **options):
    with contextlib.closing(gym.make_vec(env_id, slots, threads=1, **options)) as envs:
        envs.reset(seed=chance.getrandbits(32))
        yield envs


def microrts(chance, **given):
    options = {
        "map": chance.choice(["basesWorkers4x4", "varied6x7", "varied12x12", "pillars8x8"]),
        "opponent": chance.choice([*BUILT_IN, "marshal", "marshal", "self"]),
        "observation": chance.choice(["planes", "rich", "units", "survey", "table"]),
        "unit_types": chance.randint(1, 3),
        "conflict_strategy": chance.randint(1, 3),
        "wait_ticks": chance.choice([1, 10]),
        "frame_skip": chance.choice([0, 9]),
        "max_steps": chance.choice([7, 2000]),
        **{name: chance.random() < 0.4 for name in ("partial_obs", "strict_masks", "skip_ticks")},
    }
    return opened("MicroRTS-v0", 2, chance, **options | given)


def grid(chance, name, **given):
    observer = chance.choice(["Vector", "Vector", "ASCII", "Entity"])
    options = {"game": name, "observer": observer, "max_steps": chance.choice([None, 9])}
    return opened("GridGame-v0", 2, chance, **options | given)


def small_map(chance):
    return generate_map(chance.randint(6, 9), 6, seed=chance.getrandbits(32), varied=True)


def any_game(chance):
    return chance.choice(list(bundled()))


def saved(folder, name, text, chance):
    """One case in ten has its bytes damaged instead of its words."""
    whole_file = chance.random() < 0.1
    content = damage.octets(text.encode(), chance) if whole_file else damage.text(text, chance)
    (folder / name).write_bytes(content if whole_file else content.encode())
    return folder / name


def text_map(chance, folder):
    with microrts(chance, map=saved(folder, "a.map", str(small_map(chance)), chance)) as envs:
        play(envs, chance)


def xml_map(chance, folder):
    layout = small_map(chance)
    cells = [(x, y) for y in range(layout.height) for x in range(layout.width)]
    players = [f'<rts.Player ID="{one}" resources="5"/>' for one in (0, 1)]
    units = [
        f'<rts.units.Unit type="{u.type}" ID="{u.id}" player="{u.owner}" x="{u.x}" y="{u.y}" '
        f'resources="{u.load}" hitpoints="{u.hp}"/>'
        for u in layout.units
    ]
    lines = [
        f'<rts.PhysicalGameState width="{layout.width}" height="{layout.height}">',
        f"<terrain>{''.join(str(int(cell in layout.walls)) for cell in cells)}</terrain>",
        *("<players>", *players, "</players>", "<units>", *units, "</units>"),
        "</rts.PhysicalGameState>",
    ]
    with microrts(chance, map=saved(folder, "a.xml", "\n".join(lines), chance)) as envs:
        play(envs, chance)


def unit_table(chance, folder):
    table = saved(folder, "a.json", (SAMPLES / "unit-table.json").read_text("utf-8"), chance)
    with microrts(chance, unit_types=table, observation="rich") as envs:
        play(envs, chance)


def level_string(chance, folder):
    game = any_game(chance)
    level = damage.text(chance.choice(find_game(game).levels).level.text, chance)
    with grid(chance, game, level=level) as envs:
        play(envs, chance)


def game_file(chance, folder):
    text = find_game(any_game(chance)).text
    if chance.random() < 0.5:
        path = saved(folder, "a.yaml", text, chance)
    else:
        path = folder / "a.yaml"
        path.write_text(json.dumps(damage.value(yaml.safe_load(text), chance)), "utf-8")
    with grid(chance, path) as envs:
        play(envs, chance)


def recipe(chance, folder):
    texts = [path.read_text("utf-8") for path in bundled_recipes().values()]
    config = load_recipe(str(saved(folder, "a.toml", chance.choice(texts), chance)))
    self_contained(replace(config, steps=1).checked()).env_kwargs()


def replay(chance, folder):
    content = (SAMPLES / chance.choice(["grid-v1.replay", "microrts-v1.replay"])).read_bytes()
    if chance.random() < 0.1:
        content = damage.octets(content, chance)
    else:
        document = damage.value(json.loads(gzip.decompress(content)), chance)
        content = gzip.compress(json.dumps(document).encode(), 1)
    (folder / "a.replay").write_bytes(content)
    with contextlib.closing(open_replay(folder / "a.replay")) as playback:
        playback.seek(chance.randint(playback.start, playback.stop))


def checkpoint(chance, folder):
    config = chance.choice(RUNS)
    whole, path = folder / f"{type(config).__name__}.safetensors", folder / "a.safetensors"
    if not whole.exists():
        with contextlib.closing(Trainer(config)) as trainer:
            trainer.train_once()
            trainer.checkpoint().save(whole)
    with safetensors.safe_open(whole, "pt") as file:
        description = json.loads(file.metadata()["gridarena"])
    tensors, part = safetensors.torch.load(whole.read_bytes()), chance.random()
    if part < 0.6:
        description = damage.value(description, chance)
    elif part < 0.9:
        tensor = tensors.pop(name := chance.choice(sorted(tensors)))
        changed = [tensor.flatten()[:1], tensor.int(), tensor.double(), tensor * torch.nan]
        tensors |= chance.choice([{}, {name + ".x": tensor}, *({name: one} for one in changed)])
    content = safetensors.torch.save(tensors, {"gridarena": json.dumps(description)})
    path.write_bytes(content if part < 0.9 else damage.octets(content, chance))
    if chance.random() < 0.5:
        policy = gridarena_agents.load(path, seed=0)
        with opened(policy.env_id, 2, chance, **policy.env_kwargs) as envs:
            envs.step(policy(*envs.reset(seed=0)))
    else:
        resumed = load_checkpoint(path)
        # A damaged size can be a valid one, which would only take long.
        sizes = {"num_envs": 2, "rollout_steps": 4, "epochs": 1, "threads": 1}
        config = replace(config_from(resumed.config, path), **sizes)
        with contextlib.closing(Trainer(config, resumed)) as trainer:
            trainer.train_once()


def envelope_of(state):
    return SnapshotFormat(json.JSONDecoder().raw_decode(state[28:].decode("latin-1"))[0])


def snapshot(chance, envs):
    """Mostly with the checksum made good, which would otherwise catch everything."""
    play(envs, chance, chance.choice([0, 10, 60]))
    state = envs.get_state(game=chance.choice([None, 0]))
    envelope = envelope_of(state)
    if chance.random() < 0.1:
        envs.set_state(damage.octets(state, chance))
    else:
        envs.set_state(envelope.pack(damage.integers(envelope.unpack(state), chance)))
    play(envs, chance)


def microrts_snapshot(chance, folder):
    with microrts(chance) as envs:
        snapshot(chance, envs)


def grid_snapshot(chance, folder):
    with grid(chance, any_game(chance), level=chance.randrange(5)) as envs:
        snapshot(chance, envs)


def league(chance, folder):
    names = ["league.json", "games.jsonl"]
    chance.shuffle(names)
    (folder / names[0]).write_bytes((SAMPLES / "league-v1" / names[0]).read_bytes())
    saved(folder, names[1], (SAMPLES / "league-v1" / names[1]).read_text("utf-8"), chance)
    run_command("league", "--out", folder, "--games", 1, "--workers", 1)


def run_command(*arguments):
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        if command([str(one) for one in arguments]):
            raise Error("refused")


def microrts_actions(chance, folder):
    """Here nothing is wrong, so even one of our errors is a fault."""
    with no_errors(), microrts(chance, teacher=chance.choice(list(BUILT_IN))) as envs:
        for _ in range(10):
            play(envs, chance)
            envs.step(envs.teacher_actions())
            envs.set_state(envs.get_state())


def grid_actions(chance, folder):
    options = {"level": range(5), "actions_per_step": chance.choice([1, 1, 3])}
    with no_errors(), grid(chance, any_game(chance), **options) as envs:
        for _ in range(10):
            play(envs, chance)
            envs.set_state(envs.get_state())


@contextlib.contextmanager
def no_errors():
    try:
        yield
    except Error as error:
        raise AssertionError(error) from error


TARGETS = {
    target.__name__: target
    for target in (
        *(text_map, xml_map, unit_table, level_string, game_file, recipe, replay, checkpoint),
        *(microrts_snapshot, grid_snapshot, league, microrts_actions, grid_actions),
    )
}


def run_case(name, seed, folder):
    """Returns "worked" or "refused"."""
    try:
        with warnings.catch_warnings(action="ignore"):
            TARGETS[name](random.Random(f"{name} {seed}"), folder)
    except Error as error:
        if "Please report this" in str(error):
            raise AssertionError(error) from error
        return "refused"
    return "worked"


def main(minutes: float = 1.0, first_seed: int = 0, only: tuple[str, ...] = tuple(TARGETS)):
    """Each target gets an equal part of the time. After a crash, `case.txt` names the case."""
    faults = 0
    folder = Path(tempfile.mkdtemp(prefix="gridarena-fuzz-"))
    print(f"Working in {folder}")
    # On a cold cache the first grid game compiles the interpreter, which is no slow case.
    run_case("grid_actions", 0, folder)
    for name in only:
        outcomes, places = Counter(), set()
        end = time.process_time() + 60 * minutes / len(only)
        while (start := time.process_time()) < end:
            seed = first_seed + outcomes.total()
            (folder / "case.txt").write_text(f"{name} {seed}\n")
            try:
                outcome = run_case(name, seed, folder)
                assert time.process_time() - start < SLOW_SECONDS, "it took too long"
            except Exception as error:
                outcome, last = "FAULT", traceback.extract_tb(error.__traceback__)[-1]
                if (place := (last.filename, last.lineno, str(error)[:160])) not in places:
                    places.add(place)
                    print(f"{name} {seed}: {type(error).__name__} at {place}")
            outcomes[outcome] += 1
        print(name, dict(outcomes), flush=True)
        faults += outcomes["FAULT"]
    raise SystemExit(bool(faults))


if __name__ == "__main__":
    tyro.cli(main, description=__doc__)
