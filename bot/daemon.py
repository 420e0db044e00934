"""Running the engine: once, or every minute until a signal."""

import ctypes
import gc
import logging
import os
import signal
import sys
import time
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from threading import Lock

from bot.channels.channel import ChannelError
from bot.collector import LONGEST_PAUSE
from bot.engine import Engine
from storage.database import StorageError
from storage.health import Health

log = logging.getLogger("tipsheet")
TICK_SECONDS = 60
BACKFILL_PER_TICK = 50.0
BACKFILL_PER_RUN = 600.0
GRACE_SECONDS = 4
TIDY_EVERY = timedelta(hours=1)


def run_once(engine: Engine) -> None:
    deadline = time.monotonic() + BACKFILL_PER_RUN
    while engine.tick(min(BACKFILL_PER_TICK, deadline - time.monotonic())):
        pass


@dataclass
class Ticker:
    """It outlasts a full disk. Nothing can be stored then, so its pauses and its alert are kept in memory."""

    engine: Engine
    home: Health = field(default_factory=lambda: Health("home"))
    unsent: str | None = None
    tidied_at: datetime | None = None

    def tick(self) -> None:
        if not self.home.paused(self.engine.clock()):
            self._work()
        if self.unsent and self.engine.alerts:
            with suppress(ChannelError):
                self.engine.alerts.tell([self.unsent], self.engine.clock())
                self.unsent = None

    def _work(self) -> None:
        try:
            if self.home.failures:
                self.engine.db.reopen()
            while not self.engine.stopping.is_set() and self.engine.tick(BACKFILL_PER_TICK):
                pass
            self._give_back_memory()
        except (StorageError, OSError) as error:
            if not self.home.failures:
                self._say(f"{error}. Is the disk full? It will be tried again.")
            self.home = self.home.failed(str(error), self.engine.clock(), LONGEST_PAUSE)
        else:
            if self.home.failures:
                self._say("The home can be written to again.")
            self.home = Health("home")

    def _give_back_memory(self) -> None:
        """DuckDB keeps kilobytes for each join until it is closed, and the C library keeps what has been freed."""
        now = self.engine.clock()
        if self.tidied_at is None or abs(now - self.tidied_at) >= TIDY_EVERY:
            self.tidied_at = now
            self.engine.db.reopen()
            gc.collect()
            if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
                trim(0)

    def _say(self, text: str) -> None:
        log.warning("%s", text)
        self.unsent = text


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
