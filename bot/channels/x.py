"""X, through tweepy."""

import html
import os
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import cached_property
from typing import Any
from urllib.parse import urlsplit

import requests
import tweepy

from bot.channels.channel import ChannelError, Rejected, thread
from bot.config import ConfigError, XConfig

KEYS = {
    "consumer_key": "X_API_KEY",
    "consumer_secret": "X_API_SECRET",
    "access_token": "X_ACCESS_TOKEN",
    "access_token_secret": "X_ACCESS_TOKEN_SECRET",
}
LIMIT = 280
NARROW = ((0, 4351), (8192, 8205), (8208, 8223), (8242, 8247))  # code points that count once; the rest count twice
# Where a name would become a mention, a tag or a link (which costs more, and counts as 23 characters).
LIVE_TEXT = re.compile(r"(?<=[@#$\uff20\uff03])(?=\w)|(?<=\w\.)(?=[^\W\d]{2})")
TIMEOUT_SECONDS = 20
RECENT_POSTS = 20  # each one read is charged for
ADVICE = {401: "check the four keys", 402: "the account has no credit", 429: "rate limited"}


def length(text: str) -> int:
    """X's count for text without links. An emoji sequence is overcounted, which is safe."""
    letters = map(ord, unicodedata.normalize("NFC", text))
    return sum(1 if any(low <= letter <= high for low, high in NARROW) else 2 for letter in letters)


class _Session(requests.Session):
    """tweepy has a fixed host and no timeout."""

    def __init__(self, address: str) -> None:
        super().__init__()
        self.address = address

    def request(self, method: Any, url: Any, *args: Any, **options: Any) -> requests.Response:
        options |= {"timeout": TIMEOUT_SECONDS, "allow_redirects": False}
        return super().request(method, self.address + urlsplit(url).path, *args, **options)


class X:
    name = "x"

    def __init__(self, address: str, keys: dict[str, str]) -> None:
        self.address, self.secrets = address.rstrip("/"), list(keys.values())
        self.client = tweepy.Client(**keys, return_type=dict)
        self.client.session = _Session(self.address)

    def split(self, text: str) -> list[str]:
        inert = LIVE_TEXT.sub("\u200b", unicodedata.normalize("NFC", text))
        return thread(inert, lambda part: length(part) <= LIMIT)

    def send(self, text: str, reply_to: str | None) -> str:
        with self._errors():
            try:
                return str(self.client.create_tweet(text=text, in_reply_to_tweet_id=reply_to)["data"]["id"])
            except (tweepy.BadRequest, tweepy.Forbidden) as error:
                reason = self._reason(error)
                if "permissions" in reason:  # the app is read-only, which the operator can put right
                    raise
                if "duplicate" in reason and (found := self.find(text)):
                    return found
                raise Rejected(reason) from None

    def find(self, text: str) -> str | None:
        with self._errors(unclear=True):
            posts = self.client.get_users_tweets(self._user_id, max_results=RECENT_POSTS, user_auth=True)
            return next(
                (str(post["id"]) for post in posts.get("data", []) if html.unescape(post["text"]) == text), None
            )

    @cached_property
    def _user_id(self) -> str:
        return str(self.client.get_me()["data"]["id"])

    @contextmanager
    def _errors(self, *, unclear: bool = False) -> Iterator[None]:
        try:
            yield
        except tweepy.HTTPException as error:
            status, reset = error.response.status_code, error.response.headers.get("x-rate-limit-reset", "")
            retry_at = datetime.fromtimestamp(int(reset[:10]), UTC) if status == 429 and reset.isdecimal() else None
            raise ChannelError(self._reason(error), unclear=unclear or status >= 500, retry_at=retry_at) from None
        except (requests.RequestException, LookupError, TypeError, AttributeError) as error:
            raise ChannelError(f"no clear answer ({type(error).__name__})", unclear=True) from None

    def _reason(self, error: Any) -> str:
        status = error.response.status_code
        detail = ADVICE.get(status) or " ".join(" ".join(map(str, error.api_messages)).split())
        for secret in self.secrets:
            detail = detail.replace(secret, "…") if len(secret) > 8 else detail
        return f"HTTP {status}" + (f": {detail[:200]}" if detail else "")


def connect(settings: XConfig) -> X:
    keys = {argument: os.environ.get(variable, "").strip() for argument, variable in KEYS.items()}
    if missing := [KEYS[argument] for argument, value in keys.items() if not value]:
        raise ConfigError(f"channels.x is on, but the environment lacks {', '.join(missing)}")
    return X(str(settings.base_url), keys)
