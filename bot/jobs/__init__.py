"""The work that events and the clock set off. Every job is idempotent, so a crash costs only a retry."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from bot.jobs import announce, audit, bias, features, results, review, simulate, tip
from bot.jobs.context import Context
from storage import events
from storage.database import StorageError
from storage.events import Change, Event


@dataclass(frozen=True)
class Job:
    name: str
    run: Callable[[Context, Sequence[Event]], None]
    wakes_on: tuple[Change, ...] = ()
    timed: bool = False  # it also looks at the clock on every tick


BOOKKEEPING = (
    Job("mark", results.mark, (Change.RESULT, Change.CORRECTION, Change.FIXTURE)),
    Job("rate", results.rate, (Change.ROUND, Change.CORRECTION, Change.STATISTICS)),
    Job("form", results.rank_players, (Change.STATISTICS, Change.ROUND)),
)
UNRECORDED = Job("unrecorded", tip.keep_unrecorded, timed=True)
JOBS = (
    *BOOKKEEPING,
    Job(
        "tip",
        tip.revise,
        (Change.RESULT, Change.CORRECTION, Change.FIXTURE, Change.STATISTICS, Change.TEAMS, Change.WEATHER),
        timed=True,
    ),
    Job("simulate", simulate.store_odds, simulate.WAKES_ON, timed=True),
    Job("bias", bias.refresh_when_due, bias.WAKES_ON, timed=True),
    Job("review", review.post_reviews, timed=True),
    Job("features", features.post_features, timed=True),
    Job("announce", announce.post_tips, timed=True),
    Job("audit", audit.note_dropped_figures, (Change.ROUND, Change.STATISTICS)),
    UNRECORDED,
)
AFTER_IMPORT = (*BOOKKEEPING, Job("bias", bias.refresh, bias.WAKES_ON), UNRECORDED)


def run_due(context: Context, jobs: Sequence[Job] = JOBS) -> None:
    """A job that fails does not stop those after it. The first failure is raised at the end."""
    failures = []
    for job in jobs:
        try:
            _run(job, context)
        except StorageError:
            raise
        except Exception as error:
            failures.append(error)
    if failures:
        raise failures[0]


def _run(job: Job, context: Context) -> None:
    db, key = context.db, context.competition.key
    news = events.unseen(db, job.name, key, job.wakes_on) if job.wakes_on else []
    if news:
        with db.transaction():
            job.run(context, news)
            events.mark_seen(db, job.name, key)
    elif job.timed:
        job.run(context, news)
