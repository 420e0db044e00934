"""Running the engine: once, or every minute until a signal."""

import logging
import os
import signal
import time
from datetime import UTC, datetime
from threading import Lock

from bot.engine import Engine
from storage.database import StorageError

log = logging.getLogger("tipsheet")
TICK_SECONDS = 60
BACKFILL_PER_TICK = 50.0
BACKFILL_PER_RUN = 600.0
GRACE_SECONDS = 4


def run_once(engine: Engine) -> None:
    deadline = time.monotonic() + BACKFILL_PER_RUN
    while engine.tick(min(BACKFILL_PER_TICK, deadline - time.monotonic())):
        pass


def run_forever(engine: Engine) -> None:
    from apscheduler.schedulers.background import BackgroundScheduler

    ticking = Lock()

    def tick() -> None:
        with ticking:
            try:
                while not engine.stopping.is_set() and engine.tick(BACKFILL_PER_TICK):
                    pass
            except (StorageError, OSError) as error:
                log.error("%s. It will be tried again.", error)

    for name in (signal.SIGINT, signal.SIGTERM):
        signal.signal(name, lambda *_: engine.stopping.set())
    logging.getLogger("apscheduler.scheduler").setLevel(logging.ERROR)  # a tick that overruns is no news
    scheduler = BackgroundScheduler(timezone=UTC)
    scheduler.add_job(
        tick, "interval", seconds=TICK_SECONDS, next_run_time=datetime.now(UTC), misfire_grace_time=None, coalesce=True
    )
    scheduler.start()
    while not engine.stopping.is_set():
        time.sleep(0.2)  # not Event.wait, whose lock the signal handler needs
    scheduler.shutdown(wait=False)
    log.info("Stopping.")
    if not ticking.acquire(timeout=GRACE_SECONDS):
        os._exit(0)  # stuck on a slow site; every write is a transaction, so nothing is lost
