"""Judging this machine's clock by the dates on the sites' answers."""

from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime

TOLERANCE = timedelta(minutes=30)


class ClockCheck:
    """One site may be wrong, so it takes two to blame the machine, and one to clear it."""

    def __init__(self) -> None:
        self._ever_agreed = False
        self._ahead_of: dict[str, timedelta] = {}  # the hosts that have disagreed since the last that agreed

    def hear(self, host: str, headers: Mapping[str, str], now: datetime) -> None:
        try:
            theirs = parsedate_to_datetime(headers["Date"]) + timedelta(seconds=int(headers.get("Age", 0)))
            ahead = min(datetime.now(UTC) - theirs, now - theirs, key=abs)  # a mirror of the past may go by either
        except (KeyError, ValueError, TypeError, OverflowError):
            return
        if abs(ahead) > TOLERANCE:
            self._ahead_of[host] = ahead
        else:
            self._ever_agreed, self._ahead_of = True, {}

    @property
    def ahead(self) -> timedelta | None:
        """How far the clock is ahead: zero if it is right, and None if that is not known."""
        if len(self._ahead_of) > 1:
            return min(self._ahead_of.values(), key=abs)
        return timedelta(0) if self._ever_agreed else None
