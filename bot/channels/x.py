"""X, through tweepy. It charges for every request, so each one's price is added up."""

import html
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from functools import cached_property
from typing import Any
from urllib.parse import urlsplit

import requests
import tweepy

from bot.channels.channel import Channel, Image, Part, Rejected
from bot.channels.web import Session, failure, guarded
from bot.config import XConfig

KEYS = ("X_API_KEY", "X_API_SECRET", "X_ACCESS_TOKEN", "X_ACCESS_TOKEN_SECRET")
LIMIT, LONGEST_ALT = 280, 1000
NARROW = ((0, 4351), (8192, 8205), (8208, 8223), (8242, 8247))  # code points that count once; the rest count twice
RECENT_POSTS, CLOCK_ERROR = 20, timedelta(hours=1)
POST, ALT_TEXT, POST_READ, USER_READ = 0.015, 0.005, 0.001, 0.01  # dollars, in August 2026


class _Redirected(Session):
    """tweepy has a fixed host."""

    def __init__(self, address: str) -> None:
        super().__init__()
        self.address = address

    def request(self, method: Any, url: Any, *args: Any, **options: Any) -> requests.Response:
        return super().request(method, self.address + urlsplit(url).path, *args, **options)


class X(Channel):
    name = "x"
    price_of_finding = USER_READ + RECENT_POSTS * POST_READ

    def __init__(self, settings: XConfig) -> None:
        super().__init__(settings)
        self.address, self.monthly_cap = settings.base_url.rstrip("/"), settings.monthly_cap

    def fits(self, text: str) -> bool:
        """X's count for text without links. An emoji sequence is overcounted, which is safe."""
        letters = map(ord, unicodedata.normalize("NFC", text))
        return sum(1 if any(low <= letter <= high for low, high in NARROW) else 2 for letter in letters) <= LIMIT

    def price(self, parts: int, images: int) -> float:
        return parts * POST + images * ALT_TEXT

    def send(self, part: Part) -> str:
        media = [self._upload(image) for image in part.images] or None
        with self._errors(posting=True):
            try:
                reply_to = part.earlier[-1] if part.earlier else None
                answer = self._client.create_tweet(text=part.text, media_ids=media, in_reply_to_tweet_id=reply_to)
            except tweepy.Forbidden as error:
                reason = " ".join(map(str, error.api_messages))
                if "permissions" in reason:  # the app is read-only, which the operator can put right
                    raise
                if "duplicate" in reason and (found := self.find(part)):
                    return found
                raise Rejected("HTTP 403: a duplicate" if "duplicate" in reason else "HTTP 403") from None
            sent = str(answer["data"]["id"])
        self.spent += POST
        return sent

    def find(self, part: Part) -> str | None:
        with self._errors(posting=False):
            asked = {"max_results": RECENT_POSTS, "start_time": part.made_at - CLOCK_ERROR}  # each post read is charged
            answer = self._client.get_users_tweets(self._account["id"], user_auth=True, **asked)
            posts = answer.get("data", [])
            self.spent += POST_READ * len(posts)
            # A post with an image comes back with a link to it.
            same = (p for p in posts if html.unescape(p["text"]).partition(" https://t.co/")[0] == part.text)
            after = int(part.earlier[-1]) if part.earlier else 0  # ids rise with time
            found = next((str(post["id"]) for post in same if int(post["id"]) > after), None)
        self.spent += POST * bool(found)
        return found

    def check(self) -> str:
        with self._errors(posting=False):
            return f"@{self._account['username']}"

    def _upload(self, image: Image) -> str:
        """tweepy has no upload for this version of the API."""
        session, signed = self._client.session, tweepy.OAuth1UserHandler(*self.secrets(*KEYS)).apply_auth()
        form = {"files": {"media": ("chart.png", image.png, "image/png")}, "data": {"media_category": "tweet_image"}}
        with guarded(posting=False):
            media = str(session.answer("POST", "/2/media/upload", auth=signed, **form)["data"]["id"])
        about = {"id": media, "metadata": {"alt_text": {"text": image.alt[:LONGEST_ALT]}}}
        session.answer("POST", "/2/media/metadata", auth=signed, json=about)
        self.spent += ALT_TEXT
        return media

    @cached_property
    def _client(self) -> Any:
        client = tweepy.Client(None, *self.secrets(*KEYS), return_type=dict)
        client.session = _Redirected(self.address)
        return client

    @cached_property
    def _account(self) -> Any:
        account = self._client.get_me()["data"]
        self.spent += USER_READ
        return account

    @contextmanager
    def _errors(self, *, posting: bool) -> Iterator[None]:
        with guarded(posting=posting):
            try:
                yield
            except tweepy.HTTPException as error:
                raise failure(error.response, posting=posting) from None


CHANNEL = X
