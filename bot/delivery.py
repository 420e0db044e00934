"""Emptying the outbox, so that each post goes out once or is reported."""

import logging
from dataclasses import replace
from datetime import datetime, timedelta

from bot import wording
from bot.channels.channel import Channel, ChannelError, Rejected
from bot.clock import Clock
from bot.competitions import POSTED_MODEL, competition
from bot.config import Config
from storage import matches, outbox, tips
from storage.database import Database
from storage.health import Health, health_of, save_health
from storage.outbox import Delivery, Kind
from storage.records import Match

log = logging.getLogger("tipsheet")
LONGEST_PAUSE = timedelta(minutes=30)


def deliver(db: Database, channel: Channel, config: Config, clock: Clock) -> bool:
    """Send what is waiting, oldest first. False if anything failed."""
    pending = outbox.deliveries(db, channel.name, "pending")
    if not pending or health_of(db, channel.name).paused(clock()):
        return not pending
    fine = True
    for delivery in pending:
        try:
            while delivery.status == "pending":
                delivery = _advance(db, channel, config, delivery, clock())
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


def _advance(db: Database, channel: Channel, config: Config, delivery: Delivery, now: datetime) -> Delivery:
    """Settle an unclear part, drop what is too late, or send the next part."""
    text = delivery.parts[len(delivery.sent_ids)]
    if delivery.unclear:
        found = channel.find(text)
        return delivery.after_sending(found) if found else replace(delivery, unclear=False)
    season = matches.load(db, delivery.competition, delivery.season, delivery.season)
    still_open = [match for match in season if match.match_id in delivery.tipped and match.open_at(now)]
    overtaken = len(still_open) < len(delivery.tipped)
    if overtaken and not delivery.sent_ids and (shorter := _rewritten(db, config, delivery, still_open)):
        return replace(delivery, text=shorter, parts=channel.split(shorter), tipped=[m.match_id for m in still_open])
    if overtaken or now >= delivery.expires_at:
        return replace(delivery, status="expired", error=delivery.error or "the bot was not running in time")
    outbox.save(db, replace(delivery, unclear=True))  # in case this process dies before it hears back
    return delivery.after_sending(channel.send(text, delivery.sent_ids[-1] if delivery.sent_ids else None))


def _rewritten(db: Database, config: Config, delivery: Delivery, listed: list[Match]) -> str | None:
    """The post with only these matches, if there is anything left to say."""
    standing = tips.standing(db, listed, POSTED_MODEL)
    if not listed or len(standing) < len(listed) or delivery.competition not in config.competitions:
        return None
    ordered = [standing[match.match_id] for match in listed]
    return wording.tips_post(competition(config, delivery.competition), Kind(delivery.kind), listed, ordered)
