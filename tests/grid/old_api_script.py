"""One script for two packages: it plays cases through the old API and notes all that it sees.

Run as a program, in Griddly's own environment, it reads cases from one file and writes another.
"""

import json
import os
import sys

import numpy as np


def frames(package, case):
    of_all, *of_players = case["observers"]
    env = package.GymWrapper(
        yaml_string=case["yaml"],
        level=case["level"],
        max_steps=case["max_steps"],
        player_observer_type=of_players if len(of_players) > 1 else of_players[0],
        global_observer_type=of_all,
    )
    env.seed(case["seed"])
    yield describe(env, env.reset())
    env.enable_history()
    for action in case["actions"]:
        observation, reward, done, info = env.step(action)
        frame = {**describe(env, observation), "done": done, "results": info.get("PlayerResults")}
        history = [one for one in info.get("History", []) if is_comparable(one)]
        yield plain({**frame, "history": history, "reward": reward if case["rewards"] else None})
        if done and case["rewards"]:
            env.enable_history(False)
            yield describe(env, env.reset(level_id=1 - case["level"]))
        if done:
            return


def is_comparable(record):
    """Griddly orders triggers by address, and also lists delayed actions that have lapsed."""
    return "near" not in record["ActionName"] and (record["Rewards"] or not record["Delay"])


def describe(env, observation):
    state = env.get_state()
    del state["GlobalVariables"]["_steps"]
    for one in state["Objects"]:  # Griddly's dict has 0 for a variable that hides a global
        for name in state["GlobalVariables"]:
            one["Variables"].pop(name, None)
    owned = [tuple(one["Location"]) for one in state["Objects"] if one["PlayerId"]]
    owned = [cell for cell in owned if cell != (-1, -1)]
    crowded = len(set(owned)) < len(owned)  # then Griddly's choice depends on memory addresses
    views = observation if env.player_count > 1 else [observation]
    return plain(
        {
            "objects": sorted(json.dumps(one, sort_keys=True) for one in state["Objects"]),
            "globals": state["GlobalVariables"],
            "delayed": sorted(
                [one[key] for key in sorted(one) if key != "SourceObjectIdx"]
                for one in state["DelayedActions"]
                # Griddly also lists those whose source is not on the grid.
                if 0 < one["SourceObjectIdx"] < len(state["Objects"]) - 2 * (env.player_count + 1)
            ),
            "views": [comparable(view, crowded) for view in views],
            "overview": comparable(env.game.observe(), crowded=True),
            "trees": None if crowded else env.game.build_valid_action_trees(),
        }
    )


def comparable(view, crowded):
    if not isinstance(view, dict):
        return np.array(view).tolist()
    where = view["Locations"]
    masks = {
        name: sorted(zip(map(list, map(where.get, ids)), view["ActorMasks"][name]))  # noqa: B905
        for name, ids in view["ActorIds"].items()
    }
    entities = {name: sorted(rows) for name, rows in view["Entities"].items()}
    return {"entities": entities, "masks": None if crowded else masks}


def plain(value):
    return json.loads(json.dumps(value))


def main(cases_path, folder):
    import griddly

    with open(cases_path) as file:  # noqa: PTH123
        cases = json.load(file)
    for case in cases:
        if os.fork() == 0:  # so that a crash ends one case only
            with open(f"{folder}/{case['seed']}.jsonl", "w") as file:  # noqa: PTH123
                try:
                    for frame in frames(griddly, case):
                        print(json.dumps(frame), file=file, flush=True)
                except Exception as error:
                    print(json.dumps({"error": repr(error)}), file=file, flush=True)
            os._exit(0)
        if os.wait()[1]:
            with open(f"{folder}/{case['seed']}.jsonl", "a") as file:  # noqa: PTH123
                print(json.dumps({"error": "crashed"}), file=file)


if __name__ == "__main__":
    main(*sys.argv[1:])
