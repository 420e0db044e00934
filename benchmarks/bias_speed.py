"""Time a whole refresh of the findings about officiating: reading the matches, fitting, and storing the rows.

    python benchmarks/bias_speed.py HOME COMP

It works on a temporary copy of the home's database.
"""

import sys
import time
from datetime import UTC, datetime
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from bot.competitions import competition
from bot.config import Config
from bot.jobs.bias import refresh
from bot.jobs.context import Context
from storage.schema import open_working

RUNS = 7


def main(home: str, key: str) -> None:
    walls, cpus = [], []
    with TemporaryDirectory() as folder:
        for _ in range(RUNS):  # opened afresh, so that no query is remembered
            with open_working(Path(folder) / "copy.duckdb", Path(home) / "tipsheet.duckdb") as db:
                wall, cpu = time.perf_counter(), time.process_time()
                refresh(Context(db, competition(Config(), key), datetime.now(UTC)), [])
                walls.append(time.perf_counter() - wall)
                cpus.append(time.process_time() - cpu)
                seasons = db.value("SELECT count(DISTINCT season) FROM store.team_bias WHERE competition = ?", key)
    print(f"{key}, {seasons} seasons, median of {RUNS}: {median(walls):.2f} s, and {median(cpus):.2f} s of CPU")


if __name__ == "__main__":
    main(*sys.argv[1:])
