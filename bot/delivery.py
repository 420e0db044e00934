"""Emptying the outbox, so that each post goes out once or is reported."""

import logging
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import timedelta
from pathlib import Path
from threading import Lock

from bot.channels.channel import CannotTell, Channel, ChannelError, Image, Part, Rejected
from bot.clock import Clock
from storage import matches, outbox
from storage.database import Database
from storage.health import Health, health_of, save_health
from storage.outbox import UNCONFIRMED, Delivery
from storage.records import Match

log = logging.getLogger("tipsheet")
LONGEST_PAUSE = timedelta(minutes=30)

Rewrite = Callable[[Delivery, list[Match]], str | None]  # a post of tips with only these matches


def deliver(db: Database, channels: Sequence[Channel], images: Path, rewrite: Rewrite, clock: Clock) -> bool:
    """Send what is waiting, to every channel at once. False if any failed."""
    lock = Lock()
    couriers = [_Courier(db, lock, channel, images, rewrite, clock) for channel in channels]
    with ThreadPoolExecutor(len(couriers) or 1) as pool:
        return all(list(pool.map(_Courier.empty, couriers)))


@dataclass
class _Courier:
    """It holds the lock on the database except while it waits for its channel."""

    db: Database
    lock: Lock
    channel: Channel
    images: Path
    rewrite: Rewrite
    clock: Clock

    def empty(self) -> bool:
        """Oldest first."""
        with self.lock:
            name, fine = self.channel.name, True
            pending = outbox.deliveries(self.db, name, "pending")
            if pending and health_of(self.db, name).paused(self.clock()):
                return False
            for delivery in pending:
                if (outcome := self._deliver(delivery)).status == "pending":
                    log.warning("%s: %s. It will be tried again.", name, outcome.error)
                    return False
                if outcome.status == "sent":
                    save_health(self.db, Health(name, succeeded_at=self.clock()))
                else:
                    log.warning("%s: %s", name, outcome.trouble)
                    fine = False
            return fine

    def _deliver(self, delivery: Delivery) -> Delivery:
        try:
            while delivery.status == "pending":
                delivery = self._save(self._advance(delivery))
        except Rejected as error:
            return self._save(replace(delivery, status="rejected", error=str(error)))
        except ChannelError as error:
            now = self.clock()
            asked = max(error.pause, (error.retry_at or now) - now)
            save_health(self.db, health_of(self.db, self.channel.name).failed(str(error), now, LONGEST_PAUSE, asked))
            return self._save(replace(delivery, unclear=delivery.unclear or error.unclear, error=str(error)))
        return delivery

    def _advance(self, delivery: Delivery) -> Delivery:
        """Settle an unclear part, drop what is too late, or send the next part."""
        if delivery.unclear:
            try:
                with self._waiting():
                    found = self.channel.find(self._part(delivery))
            except CannotTell:
                found = UNCONFIRMED  # a gap is better than a post twice
            return delivery.after_sending(found) if found else replace(delivery, unclear=False)
        now, season = self.clock(), matches.load(self.db, delivery.competition, delivery.season, delivery.season)
        still_open = [match for match in season if match.match_id in delivery.tipped and match.open_at(now)]
        overtaken = len(still_open) < len(delivery.tipped)
        if overtaken and still_open and not delivery.sent_ids and (shorter := self.rewrite(delivery, still_open)):
            return replace(delivery, text=shorter, parts=[], images=[], tipped=[m.match_id for m in still_open])
        if overtaken or now >= delivery.expires_at:
            return replace(delivery, status="expired", error=delivery.error or "the bot was not running in time")
        if not delivery.parts:
            with self._waiting():
                self.channel.ask_limits()
            return self._within_budget(replace(delivery, parts=self.channel.split(delivery.text)))
        self._save(replace(delivery, unclear=True))  # in case this process dies before it hears back
        part = self._part(delivery)
        with self._waiting():
            return delivery.after_sending(self.channel.send(part))

    def _within_budget(self, delivery: Delivery) -> Delivery:
        cap, price = self.channel.monthly_cap, self.channel.price(len(delivery.parts), len(self._part(delivery).images))
        if price and outbox.spent_this_month(self.db, self.channel.name, self.clock()) + price > cap + 1e-9:
            return replace(delivery, status="capped", error=f"it would pass monthly_cap, ${cap:.2f}")
        return delivery

    def _part(self, delivery: Delivery) -> Part:
        """Images go with the first."""
        wanted = delivery.images if self.channel.settings.images and not delivery.sent_ids else []
        found = [(self.images / name, alt) for name, alt in wanted]
        images = [Image(path.read_bytes(), alt) for path, alt in found if path.exists()]
        return Part(
            delivery.parts[len(delivery.sent_ids)], delivery.post_id, delivery.made_at, delivery.sent_ids, images
        )

    def _save(self, delivery: Delivery) -> Delivery:
        with self.db.transaction():
            outbox.save(self.db, delivery)
            outbox.spend(self.db, self.channel.name, self.channel.spent, self.clock())
        self.channel.spent = 0.0
        return delivery

    @contextmanager
    def _waiting(self) -> Iterator[None]:
        self.lock.release()
        try:
            yield
        finally:
            self.lock.acquire()
