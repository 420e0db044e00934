"""Timing whole processes."""

import os
import resource
import subprocess
import sys
import time

ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}  # faster for tipsheet and for penaltyblog


def timed(label: str, *command: object, repeats: int = 3, python: str = sys.executable) -> float:
    """Print and return the best wall time."""
    environment = os.environ | ONE_THREAD
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
    runs = []
    for _ in range(repeats):
        start, before = time.perf_counter(), resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run([python, *map(str, command)], check=True, stdout=subprocess.DEVNULL, env=environment)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        runs.append((time.perf_counter() - start, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime))
    wall, cpu = min(runs)
    print(f"{label}: {wall:.2f} s ({cpu:.2f} s of CPU)", flush=True)
    return wall
