"""The work that events and the clock set off. Every job is idempotent, so a crash costs only a retry."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from bot.jobs import announce, bias, results, review, simulate, tip
from bot.jobs.context import Context
from storage import events
from storage.events import Change, Event


@dataclass(frozen=True)
class Job:
    name: str
    run: Callable[[Context, Sequence[Event]], None]
    wakes_on: tuple[Change, ...] = ()
    timed: bool = False  # it also looks at the clock on every tick


BOOKKEEPING = (
    Job("mark", results.mark, (Change.RESULT, Change.CORRECTION, Change.FIXTURE)),
    Job("rate", results.rate, (Change.ROUND, Change.CORRECTION)),
    Job("form", results.rank_players, (Change.STATISTICS,)),
)
JOBS = (
    *BOOKKEEPING,
    Job(
        "tip",
        tip.revise,
        (Change.RESULT, Change.CORRECTION, Change.FIXTURE, Change.STATISTICS, Change.TEAMS, Change.WEATHER),
        timed=True,
    ),
    Job("review", review.post_reviews, timed=True),
    Job("announce", announce.post_tips, timed=True),
    Job("simulate", simulate.store_odds, simulate.WAKES_ON),
    Job("bias", bias.refresh_when_due, bias.WAKES_ON, timed=True),
)
AFTER_IMPORT = (*BOOKKEEPING, Job("bias", bias.refresh, bias.WAKES_ON))


def run_due(context: Context, jobs: Sequence[Job] = JOBS) -> None:
    db, key = context.db, context.competition.key
    for job in jobs:
        news = events.unseen(db, job.name, key, job.wakes_on) if job.wakes_on else []
        if news:
            with db.transaction():
                job.run(context, news)
                events.mark_seen(db, job.name, key)
        elif job.timed:
            job.run(context, news)
