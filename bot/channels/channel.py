"""The shape of a channel, and how a post is cut to fit one."""

from collections.abc import Callable
from datetime import datetime
from typing import Protocol

from storage.records import TipsheetError


class ChannelError(TipsheetError):
    """The channel is not working. The post is tried again later."""

    def __init__(self, message: str, *, unclear: bool = False, retry_at: datetime | None = None) -> None:
        super().__init__(message)
        self.unclear, self.retry_at = unclear, retry_at  # unclear: the post may have gone out all the same


class Rejected(ChannelError):
    """The channel will never take this post."""


class Channel(Protocol):
    name: str
    address: str

    def split(self, text: str) -> list[str]:
        """The parts of a thread, exactly as they will be sent."""

    def send(self, text: str, reply_to: str | None) -> str:
        """Post one part and return the channel's id for it."""

    def find(self, text: str) -> str | None:
        """The id of a recent post of ours with this text."""


def thread(text: str, fits: Callable[[str], bool]) -> list[str]:
    """Break between lines. Each later part repeats the subject, so that it is unique and makes sense alone."""
    title, *lines = text.split("\n")
    subject = title.rpartition(": ")[0] or title
    parts = [_shortened("", title, fits)]
    for line in lines:
        if fits(f"{parts[-1]}\n{line}"):
            parts[-1] += f"\n{line}"
        else:
            parts.append(_shortened(f"{subject} ({len(parts) + 1})\n", line, fits))
    return parts


def _shortened(heading: str, line: str, fits: Callable[[str], bool]) -> str:
    text = heading + line
    while not fits(text):
        text = text[:-2] + "…"
    return text
