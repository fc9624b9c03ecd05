"""How often training would wait for a GPU. The calls that would are counted on a CPU."""

from dataclasses import replace

import pytest
import torch
from torch.overrides import TorchFunctionMode

import gridarena_agents as agents
from gridarena_agents._config.grid import GridConfig
from gridarena_agents._config.microrts import MicroRTSConfig
from gridarena_agents._training import train
from gridarena_agents._training.trainer import Trainer

SMALL = {"steps": 9999, "num_envs": 8, "rollout_steps": 8, "width": 8, "threads": 1, "seed": 1}
READ_OR_WRITE = {"cpu", "item", "tolist", "__bool__", "__int__", "__float__", "__index__"}
READ_OR_WRITE |= {"tensor", "new_tensor"}
SHAPED_BY_THE_DATA = {"nonzero", "unique", "unique_consecutive", "bincount", "masked_select"}


class Waits(TorchFunctionMode):
    count = 0

    def __torch_function__(self, function, types, arguments=(), keywords=None):
        name, keywords = getattr(function, "__name__", ""), keywords or {}
        by_flags = name == "__getitem__" and getattr(arguments[1], "dtype", None) == torch.bool
        unsized = name == "repeat_interleave" and "output_size" not in keywords
        self.count += name in READ_OR_WRITE | SHAPED_BY_THE_DATA or by_flags or unsized
        return function(*arguments, **keywords)


def waits_of_an_update(config):
    trainer = Trainer(config)
    trainer.train_once()
    with Waits() as waits:
        trainer.train_once()
    trainer.close()
    return waits.count


@pytest.mark.parametrize(
    "config",
    [
        MicroRTSConfig(**SMALL, opponent=("passiveAI",), map=("basesTwoWorkers10x10",)),
        MicroRTSConfig(**SMALL, opponent=("passiveAI",), observation="planes"),
        GridConfig(**SMALL, overlap=True),
    ],
    ids=["units", "planes", "grid game"],
)
def test_a_step_waits_once_for_its_actions_and_a_minibatch_never(config):
    usual = waits_of_an_update(config)
    assert waits_of_an_update(replace(config, minibatch_steps=8)) == usual
    assert waits_of_an_update(replace(config, rollout_steps=18)) == usual + 10


def test_a_run_is_evaluated_on_its_own_device(sandbox, monkeypatch):
    devices = []
    monkeypatch.setattr(train, "evaluate", lambda *_, device, **__: devices.append(device) or [])
    agents.train(**SMALL | {"steps": 1}, opponent="passiveAI", device="cpu:0")
    assert devices == ["cpu:0"]
