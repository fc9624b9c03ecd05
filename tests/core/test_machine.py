"""Limits that a container or a cluster sets, read from made-up control groups."""

import os

import pytest

from gridarena._base import machine

V1 = "3:cpu,cpuacct:/docker/abc\n0::/\n"
PERIOD = {"cpu/cpu.cfs_period_us": "100000"}


@pytest.fixture
def cgroups(tmp_path, monkeypatch):
    def make(own, files):
        for name, text in {"own": own, **files}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)

    monkeypatch.setattr(machine, "_CGROUPS", tmp_path)
    monkeypatch.setattr(machine, "_OWN_CGROUPS", tmp_path / "own")
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(64)), raising=False)
    return make


@pytest.mark.parametrize(
    ("own", "files", "cores"),
    [
        ("0::/\n", {"cpu.max": "400000 100000\n"}, 4),
        ("0::/\n", {"cpu.max": "max 100000\n"}, 64),
        ("0::/\n", {"cpu.max": "50000 100000\n"}, 1),
        ("0::/\n", {"cpu.max": "9900000 100000\n"}, 64),
        ("0::/job/step\n", {"job/cpu.max": "250000 100000", "job/step/cpu.max": "max 100000"}, 2),
        ("0::/job\n", {"other/cpu.max": "100000 100000"}, 64),
        (V1, {"cpu/cpu.cfs_quota_us": "300000\n", **PERIOD}, 3),
        (V1, {"cpu/cpu.cfs_quota_us": "-1\n", **PERIOD}, 64),
    ],
)
def test_cores_are_limited_by_the_quota(cgroups, own, files, cores):
    cgroups(own, files)
    assert machine.usable_cores() == cores


def test_a_system_without_control_groups_has_all_its_cores(cgroups):
    assert machine.usable_cores() == 64


def test_memory_is_limited_by_the_job_that_the_process_is_in(cgroups):
    cgroups("0::/job/step\n", {"job/memory.max": "1048576\n", "job/step/memory.max": "max\n"})
    assert machine.total_memory.__wrapped__() == 1 << 20
