"""A trained agent's win rates against the paper's 13 bots, and on maps that it has never seen.

Actions are sampled, and a draw is not a win. Each finished batch of games is added to a file, so
the command resumes, and prints its tables again without playing.
"""

import hashlib
import json
import statistics
from collections import Counter, defaultdict
from contextlib import closing
from pathlib import Path

import gymnasium as gym
import torch
import tyro

from gridarena import Error
from gridarena._base.report import print_table
from gridarena_agents import load
from gridarena_agents._policies.first_episodes import first_episodes
from gridarena_agents._studies.papers.full_game import PAPER_BOTS
from gym_microrts import load_map
from gym_microrts._game.catalogue import _bundled_paths, _installed_paths
from held_out import HELD_OUT

MAX_TICKS = 4000
RIVALS = ("coacAI", "mayari")
SEARCH_BOTS = ("naiveMCTSAI", "mixedBot", "izanagi", "tiamat", "droplet", "guidedRojoA3N")


def start_of(name):
    layout = load_map(name)
    return layout.width, layout.height, frozenset((u.type, u.owner, u.x, u.y) for u in layout.units)


def other_maps():
    """The rest of the original's from 8×8 to 32×32 with Bases, less those that start like ours."""
    known = {start_of(name) for name in (*_bundled_paths(), *HELD_OUT)}
    for name in _installed_paths():
        width, height, units = start = start_of(name)
        owners = {owner for kind, owner, *_ in units if kind == "Base"}
        if start not in known and owners == {0, 1} and min(width, height) >= 8 and width <= 32:
            known.add(start)
            yield name


def batches(test):
    """The map, opponent, seat and number of games of each."""
    if test == "paper":
        bots = sorted(PAPER_BOTS, key=SEARCH_BOTS.__contains__)
        return [("basesWorkers16x16", bot, 0, 10 if bot in SEARCH_BOTS else 100) for bot in bots]
    maps, games = {"held-out": (HELD_OUT, 10), "others": (other_maps(), 2)}[test]
    return [(map, bot, seat, games) for map in maps for bot in RIVALS for seat in (0, 1)]


def play(agent, map, opponent, seat, games):
    """Wins, draws and losses; or nothing, if the bot throws or hangs."""
    policy = load(agent, seed=seat)
    game = {"map": map, "opponent": opponent, "seat": seat, "max_steps": MAX_TICKS}
    # In a batch, a search bot would go on thinking in the slots whose games are over.
    at_once = 1 if opponent in SEARCH_BOTS else games
    results = Counter()
    try:
        for seed in range(seat * games, (seat + 1) * games, at_once):
            with closing(gym.make_vec(policy.env_id, at_once, **policy.env_kwargs | game)) as envs:
                episodes = first_episodes(envs, policy.agent, seed)
            results.update(episode.totals["outcome"] for episode, _ in episodes)
    except Error as error:
        if "install" in str(error) or opponent not in str(error):
            raise
        return None
    return [results[1], results[0], results[-1]]


def outcomes(agent, test, file, play_missing):
    weights = load(agent).network.state_dict().values()
    digest = hashlib.sha256(b"".join(one.numpy().tobytes() for one in weights)).hexdigest()[:12]
    rows = [json.loads(line) for line in file.read_text().splitlines()] if file.exists() else []
    stored = {tuple(row["batch"]): row["outcome"] for row in rows if row["agent"] == digest}
    for batch in batches(test):
        if batch not in stored and play_missing:
            stored[batch] = play(agent, *batch)
            with file.open("a") as lines:
                row = {"agent": digest, "batch": batch, "outcome": stored[batch]}
                lines.write(json.dumps(row) + "\n")
        if batch in stored:
            yield batch, stored[batch]


def cell(results):
    if not (played := [one for one in results if one]):
        return "the bot failed"
    wins, draws, losses = map(sum, zip(*played, strict=True))
    failed = f", {failures} batches failed" if (failures := len(results) - len(played)) else ""
    return f"{wins / (wins + draws + losses):.1%} ({wins}–{draws}–{losses}){failed}"


def print_test(test, results):
    if test == "paper":
        print_table([{"bot": bot, "won": cell([one])} for (_, bot, *_), one in results.items()])
        rates = [one[0] / sum(one) for one in results.values() if one]
        print(f"Mean over {len(rates)} bots: {statistics.fmean(rates):.1%}")
        return
    groups = defaultdict(lambda: defaultdict(list))
    for (map, bot, *_), one in results.items():
        groups[map][bot].append(one)
    groups[f"all {len(groups)}"] = {
        bot: [one for batch, one in results.items() if batch[1] == bot] for bot in RIVALS
    }
    print_table([{"map": map} | {b: cell(row[b]) for b in RIVALS} for map, row in groups.items()])


def main(
    agent: tyro.conf.Positional[str] = "champion",
    tests: tuple[str, ...] = ("held-out", "others", "paper"),
    file: Path = Path(__file__).parents[1] / "docs" / "champion" / "results.jsonl",
    play_missing: bool = True,
):
    torch.set_num_threads(1)
    for test in tests:
        if results := dict(outcomes(agent, test, file, play_missing)):
            print_test(test, results)


if __name__ == "__main__":
    tyro.cli(main)
