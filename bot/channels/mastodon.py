"""Mastodon."""

import re
import time
from functools import cached_property
from typing import Any

from lxml import html

from bot.channels.channel import Channel, ChannelError, Image, Part
from bot.channels.web import Session, guarded
from bot.config import MastodonConfig

KEYS = ("MASTODON_ACCESS_TOKEN",)
USUAL_LIMIT, LONGEST_ALT = 500, 1500
RECENT_POSTS = 40
WAITS_FOR_AN_IMAGE = 10  # of a second each


class Mastodon(Channel):
    name = "mastodon"

    def __init__(self, settings: MastodonConfig) -> None:
        super().__init__(settings)
        self.address, self.limit, self.session = settings.base_url.rstrip("/"), USUAL_LIMIT, Session()

    def ask_limits(self) -> None:
        with guarded(posting=False):
            stated = self._call("GET", "v2/instance").get("configuration", {}).get("statuses", {})
            self.limit = max(int(stated.get("max_characters", USUAL_LIMIT)), 100)

    def fits(self, text: str) -> bool:
        return len(text) <= self.limit

    def send(self, part: Part) -> str:
        status = {
            "status": part.text,
            "media_ids": [self._upload(image) for image in part.images],
            "in_reply_to_id": part.earlier[-1] if part.earlier else None,
            "visibility": "unlisted" if part.earlier else "public",
        }
        key = {"Idempotency-Key": f"tipsheet-{part.made_at.timestamp():.0f}-{part.post_id}-{len(part.earlier)}"}
        with guarded(posting=True):
            return str(self._call("POST", "v1/statuses", key, posting=True, json=status)["id"])

    def find(self, part: Part) -> str | None:
        """The idempotency key is remembered for only an hour."""
        with guarded(posting=False):
            statuses = self._call("GET", f"v1/accounts/{self._account['id']}/statuses", params={"limit": RECENT_POSTS})
            shown = {
                _squeezed(html.fromstring(f"<p></p>{each['content']}").text_content()): each["id"] for each in statuses
            }
            return str(shown[_squeezed(part.text)]) if _squeezed(part.text) in shown else None

    def check(self) -> str:
        with guarded(posting=False):
            return f"@{self._account['acct']}"

    def _upload(self, image: Image) -> str:
        form = {
            "files": {"file": ("chart.png", image.png, "image/png")},
            "data": {"description": image.alt[:LONGEST_ALT]},
        }
        with guarded(posting=False):
            media = self._call("POST", "v2/media", None, **form)
            for wait in range(WAITS_FOR_AN_IMAGE):
                if media["url"]:
                    return str(media["id"])
                time.sleep(min(wait, 1))
                media = self._call("GET", f"v1/media/{media['id']}")
        raise ChannelError("an image is still being processed")

    @cached_property
    def _account(self) -> Any:
        return self._call("GET", "v1/accounts/verify_credentials")

    def _call(self, method: str, path: str, headers: dict[str, str] | None = None, **options: Any) -> Any:
        signed = {"Authorization": f"Bearer {self.secrets(*KEYS)[0]}", **(headers or {})}
        return self.session.answer(method, f"{self.address}/api/{path}", headers=signed, **options)


def _squeezed(text: str) -> str:
    """Line breaks come back as markup."""
    return re.sub(r"\s", "", text)


CHANNEL = Mastodon
