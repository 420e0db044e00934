"""Step real `run --once` processes through a season of each code, with kills and faults, beside a clean run.

    python -m benchmarks.soak [--seed N] [--keep DIR] RECORDINGS

docs/reliability.md has the method. It needs Linux, and exits with 1 if any check fails.
"""

import argparse
import re
import signal
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random
from typing import Any

import yaml

from benchmarks import soak_checks as checks
from benchmarks.soak_process import PUBLISHING, WORKING, Launcher, Run, launching
from benchmarks.soak_web import CHANNEL, Storm, Web, serving

STEP_HOURS = (96, 144)
RETRY = timedelta(minutes=65)  # longer than the bot pauses after a failure
MOST_STORMS = 8  # to a step
LEAD_HOURS = STEP_HOURS[1] + 12  # so that no round starts unposted between steps, or during their storms
LIGHT, HEAVY = (0.05, 0.3), (0.4, 0.9)  # shares of answers that are spoilt
PUBLISHING_SHARE, PUBLISHING_SECONDS = 0.4, 0.2


@dataclass(frozen=True)
class Plan:
    competition: str
    first: datetime
    last: datetime
    kills: int  # at least
    faults: int  # at least
    match_page_seasons: int = 2
    timeouts: int = 1  # hangs to sit out, of a source and of the channel


SEASONS = (
    Plan("afl", datetime(2018, 3, 15, tzinfo=UTC), datetime(2018, 10, 8, tzinfo=UTC), kills=90, faults=230),
    Plan("epl", datetime(2025, 8, 8, tzinfo=UTC), datetime(2026, 6, 2, tzinfo=UTC), kills=110, faults=270),
)


@dataclass
class Soak:
    """One home, played against a replay server of its own."""

    plan: Plan
    home: Path
    web: Web
    launcher: Launcher
    runs: int = 0
    kills: Counter[str] = field(default_factory=Counter)  # by moment
    problems: list[str] = field(default_factory=list)
    tweets: list[checks.Tweet] = field(default_factory=list)
    opened: int = 0

    def __post_init__(self) -> None:
        history = {"history_from": self.plan.first.year - 1, "match_page_seasons": self.plan.match_page_seasons}
        config: dict[str, Any] = {
            "competitions": {self.plan.competition: history},
            "channels": {"x": {"base_url": f"{self.web.url}/{CHANNEL}", "monthly_cap": 1000}},
        }
        config |= {"tips_hours_before": LEAD_HOURS, "simulations": 100, "charts": False}
        self.home.mkdir(parents=True)
        (self.home / "config.yaml").write_text(yaml.safe_dump(config))

    @property
    def public(self) -> Path:
        return self.home / "tipsheet.duckdb"

    def calm(self, now: datetime) -> float:
        """A run that is left alone must succeed, whatever came before. Returns the seconds that it worked for."""
        run = self._start(now)
        run.reach(WORKING)
        started = time.monotonic()
        self._finish(run, now, allowed=(0,))
        return time.monotonic() - started

    def stormy(self, now: datetime, random: Random, working_seconds: float, share: float) -> None:
        """`share` is how much of the plan's kills and faults is due by now."""
        heavy = self.web.fired.total() < share * self.plan.faults
        run = self._start(now)
        self.web.storm = Storm(Random(random.random()), random.choice(HEAVY if heavy else LIGHT), run.kill)
        publishing = random.random() < PUBLISHING_SHARE
        run.reach(PUBLISHING if publishing else WORKING)
        run.ends_within(random.random() * (PUBLISHING_SECONDS if publishing else working_seconds))
        with self.web.sitting_out:
            run.kill("while publishing" if publishing else "at a random point")
        self._finish(run, now, allowed=(0, 1))
        self.web.storm = None

    def behind(self, share: float) -> bool:
        """Whether it has had less than this share of its kills or faults."""
        return self.kills.total() < share * self.plan.kills or self.web.fired.total() < share * self.plan.faults

    def _start(self, now: datetime) -> Run:
        self.web.set_clock(now)
        self.runs += 1
        return Run(self.launcher, self.home, self.web.url, now)

    def _finish(self, run: Run, now: datetime, allowed: tuple[int, ...]) -> None:
        status, output = run.wait(), run.log.read_text(errors="replace")
        if status == -signal.SIGKILL and run.moment:
            self.kills[run.moment] += 1
            allowed = (status,)
        if status not in allowed or re.search("^(Traceback|Error:)", output, re.MULTILINE):
            self.problems.append(f"the run at {now:%F %R} ended with {status}: {output[-1500:]}")


def moments(plan: Plan, random: Random) -> Iterator[datetime]:
    """At any time of day, so that some fall during matches."""
    now = plan.first
    while now < plan.last - MOST_STORMS * RETRY:
        yield now
        now += timedelta(minutes=round(60 * random.uniform(*STEP_HOURS)))
    yield plan.last


def soak(plan: Plan, shared: Path, folder: Path, seed: int) -> tuple[Soak, Soak]:
    """The clean run and the soaked one, with everything that went wrong among the second's problems."""
    steps = list(moments(plan, Random(seed)))
    end = plan.last + timedelta(days=1)  # storms move the clock on, so both runs finish with this one moment
    with serving(shared) as web, launching() as launcher:
        clean = Soak(plan, folder / "clean", web, launcher)
        seconds = [clean.calm(now) for now in steps]
        clean.calm(end)
    reader = checks.Reader(folder / "soaked" / "tipsheet.duckdb")
    with serving(shared) as web, launching() as launcher, reader:
        soaked = Soak(plan, folder / "soaked", web, launcher)
        web.patience.update(source=plan.timeouts, channel=plan.timeouts)
        for number, (now, working_seconds) in enumerate(zip(steps, seconds, strict=True), 1):
            random, storms = Random(f"{seed}:{number}"), 0
            share = min(1, 1.1 * number / len(steps))  # due early, since the last steps have little work to spoil
            while storms == 0 or (storms < MOST_STORMS and soaked.behind(share)):
                soaked.stormy(now + storms * RETRY, random, working_seconds, share)
                reader.look()
                storms += 1
            soaked.calm(now + storms * RETRY)
        soaked.calm(end)
        soaked.tweets = web.control("tweets")
    soaked.opened = reader.opened
    soaked.problems += clean.problems + reader.failures
    soaked.problems += checks.everything(clean.public, soaked.public, soaked.tweets, soaked.web.repeats)
    if soaked.behind(1):
        soaked.problems.append("there were fewer kills or faults than planned")
    return clean, soaked


def describe(clean: Soak, soaked: Soak) -> Iterator[str]:
    web, path = soaked.web, soaked.public
    yield f"{soaked.plan.competition}: {clean.runs} clean runs, {soaked.runs} soaked; the reader opened {soaked.opened}"
    yield f"  {soaked.kills.total()} kills: " + ", ".join(f"{n} {when}" for when, n in soaked.kills.most_common())
    yield f"  {web.fired.total()} faults; the channel took {web.lost_posts} posts whose answers were lost or cut"
    for side in ("source", "channel"):
        yield f"    {side}: " + "; ".join(f"{kind} {n}" for (at, kind), n in sorted(web.fired.items()) if at == side)
    yield "  rows: " + ", ".join(f"{view} {checks.facts(path, view).total()}" for view in checks.FACTS)
    posts = checks.rows(path, "SELECT count(*), status FROM store.deliveries GROUP BY ALL ORDER BY ALL")
    yield f"  posts: {', '.join(f'{n} {status}' for n, status in posts)}; {len(soaked.tweets)} parts on the channel"
    yield f"  tips and revisions: {checks.rows(path, 'SELECT count(*) FROM tip_revisions')[0][0]}"
    yield from (f"  FAILED: {problem}" for problem in soaked.problems)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("shared", metavar="RECORDINGS", type=Path, help="the folder that holds recordings/ and tools/")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", metavar="DIR", type=Path, help="leave the homes in this new folder")
    options = parser.parse_args()
    started, failed = time.monotonic(), False
    with tempfile.TemporaryDirectory() as scratch:
        for plan in SEASONS:
            folder = (options.keep or Path(scratch)).absolute() / plan.competition
            clean, soaked = soak(plan, options.shared, folder, options.seed)
            print(*describe(clean, soaked), sep="\n", flush=True)
            failed |= bool(soaked.problems)
    print(f"{'FAILED' if failed else 'Passed'} in {time.monotonic() - started:.0f} s with seed {options.seed}.")
    sys.exit(int(failed))


if __name__ == "__main__":
    main()
