"""HTTP for channels. No message from here repeats an address or an answer, since either could hold a secret."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any

import requests

from bot.channels.channel import ChannelError, Rejected
from scrapers.http import never_connected, retry_after

TIMEOUT_SECONDS = 20.0
ADVICE = {
    401: "check its keys",
    402: "the account has no credit",
    403: "check that its keys may post",
    404: "check its address",
    429: "rate limited",
}
BAD_POST = (400, 413, 422)


class Session(requests.Session):
    """It always has a timeout, and never follows a redirect with its keys."""

    def request(self, method: Any, url: Any, *args: Any, **options: Any) -> requests.Response:
        options.update(timeout=TIMEOUT_SECONDS, allow_redirects=False)
        return super().request(method, url, *args, **options)

    def answer(
        self, method: str, url: str, *, posting: bool = False, allow: Collection[int] = (), **options: Any
    ) -> Any:
        """The JSON of a good answer, or of one whose status is allowed."""
        with guarded(posting=posting):
            response = self.request(method, url, **options)
            if response.status_code not in allow and not 200 <= response.status_code < 300:
                raise failure(response, posting=posting)
            return response.json()


def failure(response: requests.Response, *, posting: bool) -> ChannelError:
    status, headers = response.status_code, response.headers
    message = f"HTTP {status}" + (f": {ADVICE[status]}" if status in ADVICE else "")
    if posting and status in BAD_POST:
        return Rejected(message, status=status)
    reset, retry_at = headers.get("x-rate-limit-reset", ""), None
    if status == 429 and (reset := reset or headers.get("ratelimit-reset", "")).isdecimal():
        retry_at = datetime.fromtimestamp(int(reset[:10]), UTC)
    pause = retry_after(response)
    return ChannelError(message, status=status, unclear=posting and status >= 500, retry_at=retry_at, pause=pause)


@contextmanager
def guarded(*, posting: bool) -> Iterator[None]:
    """Turn a broken connection or an answer of the wrong shape into a channel's error."""
    try:
        yield
    except (requests.RequestException, LookupError, TypeError, AttributeError, ValueError) as error:
        if never_connected(error):
            raise ChannelError("cannot connect") from None
        raise ChannelError(f"no clear answer ({type(error).__name__})", unclear=posting) from None
