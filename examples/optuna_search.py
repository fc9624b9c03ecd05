"""Tunes PPO with Optuna, which prunes: `python examples/optuna_search.py [STEPS] [TRIALS]`."""

import sys

import optuna

import gridarena_agents as agents


def objective(trial, steps=300_000):
    def report(row):
        trial.report(row.get("win_rate", 0.0), row["updates"])
        if trial.should_prune():
            raise optuna.TrialPruned  # The run is saved, and the exception goes on to Optuna.

    run = agents.train(
        "quickstart",
        learning_rate=trial.suggest_float("learning_rate", 1e-4, 1e-2, log=True),
        entropy_weight=trial.suggest_float("entropy_weight", 1e-3, 0.1, log=True),
        steps=steps,
        eval_games=20,
        on_update=report,
        quiet=True,
    )
    trial.set_user_attr("run", str(run.folder))
    return sum(row["win_rate"] for row in run.evaluation) / len(run.evaluation)


if __name__ == "__main__":
    steps = int(sys.argv[1]) if sys.argv[1:] else 300_000
    trials = int(sys.argv[2]) if sys.argv[2:] else 20
    pruner = optuna.pruners.MedianPruner(n_startup_trials=3, n_warmup_steps=10)
    search = optuna.create_study(direction="maximize", pruner=pruner)
    search.optimize(lambda trial: objective(trial, steps), n_trials=trials)
    print("best:", search.best_params, "in", search.best_trial.user_attrs["run"])
