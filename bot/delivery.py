"""Emptying the outbox, so that each post goes out once or is reported."""

import logging
from dataclasses import replace
from datetime import timedelta

from bot.channels.channel import Channel, ChannelError, Rejected
from bot.clock import Clock
from storage import outbox
from storage.database import Database
from storage.health import Health, health_of, save_health
from storage.outbox import Delivery

log = logging.getLogger("tipsheet")
LONGEST_PAUSE = timedelta(minutes=30)


def deliver(db: Database, channel: Channel, clock: Clock) -> bool:
    """Send what is waiting, oldest first. False if anything failed."""
    pending = outbox.deliveries(db, channel.name, "pending")
    if not pending or health_of(db, channel.name).paused(clock()):
        return True
    fine = True
    for delivery in pending:
        try:
            while delivery.status == "pending":
                delivery = _advance(db, channel, delivery, clock)
                outbox.save(db, delivery)
        except Rejected as error:
            delivery = replace(delivery, status="rejected", error=str(error))
            outbox.save(db, delivery)
        except ChannelError as error:
            now = clock()
            asked = (error.retry_at or now) - now
            outbox.save(db, replace(delivery, unclear=delivery.unclear or error.unclear, error=str(error)))
            save_health(db, health_of(db, channel.name).failed(str(error), now, LONGEST_PAUSE, asked))
            log.warning("%s: %s. It will be tried again.", channel.name, error)
            return False
        if delivery.status == "sent":
            save_health(db, Health(channel.name, succeeded_at=clock()))
        else:
            log.warning("%s: %r was not sent (%s): %s", channel.name, delivery.title, delivery.status, delivery.error)
            fine = False
    return fine


def _advance(db: Database, channel: Channel, delivery: Delivery, clock: Clock) -> Delivery:
    """Settle an unclear part, give up on a post that is too late, or send its next part."""
    text = delivery.parts[len(delivery.sent_ids)]
    if delivery.unclear:
        found = channel.find(text)
        return delivery.after_sending(found) if found else replace(delivery, unclear=False)
    if clock() >= delivery.expires_at:
        return replace(delivery, status="expired", error=delivery.error or "the bot was not running in time")
    outbox.save(db, replace(delivery, unclear=True))  # in case this process dies before it hears back
    return delivery.after_sending(channel.send(text, delivery.sent_ids[-1] if delivery.sent_ids else None))
