"""Running the engine: once, or every minute until a signal."""

import logging
import os
import signal
import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from threading import Lock

from bot.channels.channel import ChannelError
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


@dataclass
class Ticker:
    """It outlasts a full disk, and mentions one only as it starts and ends."""

    engine: Engine
    stuck: bool = False

    def tick(self) -> None:
        try:
            if self.stuck:
                self.engine.db.reopen()
            while not self.engine.stopping.is_set() and self.engine.tick(BACKFILL_PER_TICK):
                pass
        except (StorageError, OSError) as error:
            if not self.stuck:
                self._say(f"{error}. Is the disk full? It will be tried again each minute.")
            self.stuck = True
        else:
            if self.stuck:
                self._say("The home can be written to again.")
            self.stuck = False

    def _say(self, text: str) -> None:
        log.warning("%s", text)
        if self.engine.alerts:
            with suppress(ChannelError):  # nothing can be stored to try again from
                self.engine.alerts.tell([text], self.engine.clock())


def run_forever(engine: Engine) -> None:
    from apscheduler.schedulers.background import BackgroundScheduler

    ticking, ticker = Lock(), Ticker(engine)

    def tick() -> None:
        with ticking:
            ticker.tick()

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
