"""Time a sweep on a local cluster of two workers, beside the same on two threads.

python bench/spread_sweep.py 12
python bench/spread_sweep.py 14 --worker-memory 1GB
"""

import argparse
import time

import psutil
from distributed import Client, LocalCluster

import puzzles


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("side", type=int)
    parser.add_argument("--worker-memory", default="1GB")
    arguments = parser.parse_args()
    small, floor = (puzzles.Packing(f"{side}x{side}", "tetrominoes:any") for side in (10, arguments.side))
    loopback = {"host": "127.0.0.1", "protocol": "tcp://", "scheduler_kwargs": {"dashboard": False}}
    loopback |= dict.fromkeys(["dashboard_address", "worker_dashboard_address"], "127.0.0.1:0")
    workers = {"n_workers": 2, "threads_per_worker": 1, "memory_limit": arguments.worker_memory}
    with LocalCluster(**workers, **loopback) as cluster, Client(cluster) as client:
        small.count(engine="frontier", cluster=client)  # which loads the kernels
        began = time.perf_counter()
        spread = floor.count(cluster=client, memory_limit=30_000_000)
        there = time.perf_counter() - began
        moved = client.run(lambda dask_worker: dask_worker.transfer_outgoing_bytes_total)
        print(f"two workers: {there:.1f} s, {sum(moved.values()) / 1e9:.2f} GB between them", flush=True)
        print(f"the caller and the scheduler: {psutil.Process().memory_info().rss / 1e9:.2f} GB")
    began = time.perf_counter()
    assert floor.count(engine="frontier", threads=2, memory_limit=4_000_000_000) == spread
    here = time.perf_counter() - began
    print(
        f"two threads: {here:.1f} s; the cluster takes {there / here:.2f} times as long; both count {spread}"
    )


if __name__ == "__main__":
    main()
