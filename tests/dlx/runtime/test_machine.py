"""The limits of containers and batch jobs, read from made-up copies of /proc and /sys."""

import pytest

from dlx.runtime import machine

MB = 1 << 20


@pytest.fixture
def fixed_machine():
    """These tests need the real functions, which conftest.py replaces for the others."""


def system(root, groups, files):
    for name, text in {
        "proc/self/cgroup": groups,
        **{f"sys/fs/cgroup/{k}": v for k, v in files.items()},
    }.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(f"{text}\n")
    return root


def test_a_limit_on_a_group_above_ours_less_what_is_in_use(tmp_path):
    files = {
        "slurm/job/memory.max": 100 * MB,
        "slurm/job/memory.current": 70 * MB,
        "slurm/job/memory.stat": f"anon {50 * MB}\ninactive_file {20 * MB}",
        "slurm/job/step/memory.max": "max",
    }
    assert machine.free_memory(system(tmp_path, "0::/slurm/job/step", files)) == 50 * MB


def test_version_1_in_a_container_whose_group_has_another_name_outside(tmp_path):
    files = {
        "memory/memory.limit_in_bytes": 64 * MB,
        "memory/memory.usage_in_bytes": 16 * MB,
        "cpu,cpuacct/cpu.cfs_quota_us": 50_000,
        "cpu,cpuacct/cpu.cfs_period_us": 100_000,
    }
    root = system(tmp_path, "4:memory:/docker/1f\n3:cpu,cpuacct:/docker/1f", files)
    assert (machine.free_memory(root), machine.cores(root)) == (48 * MB, 1)


@pytest.mark.parametrize(("quota", "cores"), [("200000 100000", 2), ("250000 100000", 3), ("max 100000", 64)])
def test_the_quota_of_processor_time(quota, cores, tmp_path, monkeypatch):
    monkeypatch.setattr("os.sched_getaffinity", lambda _: range(64), raising=False)
    assert machine.cores(system(tmp_path, "0::/", {"cpu.max": quota})) == cores


def test_a_system_without_control_groups(tmp_path):
    assert machine.cores(tmp_path) >= 1 and machine.free_memory(tmp_path) > MB
