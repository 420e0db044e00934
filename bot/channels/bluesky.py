"""Bluesky. Each part has a key of its own making, so asking for it, or sending it again, is exact."""

import struct
from datetime import UTC
from typing import Any

from bot.channels.channel import Channel, ChannelError, Image, Part, Rejected
from bot.channels.web import Session, guarded
from bot.config import BlueskyConfig

KEYS = ("BLUESKY_HANDLE", "BLUESKY_APP_PASSWORD")
LIMIT = 300  # graphemes, of which there are never more than code points
POSTS = "app.bsky.feed.post"
SORTABLE = "234567abcdefghijklmnopqrstuvwxyz"


class Bluesky(Channel):
    name = "bluesky"

    def __init__(self, settings: BlueskyConfig) -> None:
        super().__init__(settings)
        self.address, self.session = settings.base_url.rstrip("/"), Session()
        self._login: dict[str, str] = {}

    def fits(self, text: str) -> bool:
        return len(text) <= LIMIT

    def inert(self, text: str) -> str:
        return text  # nothing is a link or a mention unless it is marked as one

    def send(self, part: Part) -> str:
        made = f"{part.made_at.astimezone(UTC):%Y-%m-%dT%H:%M:%S}.{len(part.earlier):03}Z"
        record: dict[str, Any] = {"$type": POSTS, "text": part.text, "createdAt": made, "langs": ["en"]}
        if part.images:
            record["embed"] = {"$type": "app.bsky.embed.images", "images": [*map(self._upload, part.images)]}
        if part.earlier:
            record["reply"] = {"root": _reference(part.earlier[0]), "parent": _reference(part.earlier[-1])}
        answer = self._call("POST", "repo.putRecord", posting=True, json=self._where(part) | {"record": record})
        with guarded(posting=True):
            if "error" in answer:
                raise Rejected("HTTP 400")
            return f"{answer['uri']} {answer['cid']}"

    def find(self, part: Part) -> str | None:
        answer = self._call("GET", "repo.getRecord", params=self._where(part))
        with guarded(posting=False):
            return None if answer.get("error") == "RecordNotFound" else f"{answer['uri']} {answer['cid']}"

    def check(self) -> str:
        return f"@{self._logged_in()['handle']}"

    def _upload(self, image: Image) -> dict[str, Any]:
        answer = self._call("POST", "repo.uploadBlob", {"Content-Type": "image/png"}, data=image.png)
        width, height = struct.unpack(">II", image.png[16:24])
        with guarded(posting=False):
            return {"image": answer["blob"], "alt": image.alt, "aspectRatio": {"width": width, "height": height}}

    def _where(self, part: Part) -> dict[str, str]:
        """The key is a timestamp id: microseconds, then ten bits to tell posts of one moment apart."""
        number = (int(part.made_at.timestamp() * 1e6) + len(part.earlier)) << 10 | part.post_id % 1024
        key = "".join(SORTABLE[number >> shift & 31] for shift in range(60, -1, -5))
        return {"repo": self._logged_in()["did"], "collection": POSTS, "rkey": key}

    def _call(self, method: str, name: str, headers: dict[str, str] | None = None, **options: Any) -> Any:
        """The answer, which for a 400 has `error`. Logins are rationed, so a token that has expired is refreshed."""
        for _ in range(2):
            signed = {"Authorization": f"Bearer {self._logged_in()['accessJwt']}", **(headers or {})}
            answer = self.session.answer(method, self._url(name), allow=[400], headers=signed, **options)
            if not (isinstance(answer, dict) and answer.get("error") in ("ExpiredToken", "InvalidToken")):
                return answer
            signed, self._login = {"Authorization": f"Bearer {self._login['refreshJwt']}"}, {}
            self._keep(self.session.answer("POST", self._url("server.refreshSession"), headers=signed))
        raise ChannelError("its session keeps expiring")

    def _logged_in(self) -> dict[str, str]:
        if not self._login:
            keys = dict(zip(("identifier", "password"), self.secrets(*KEYS), strict=True))
            self._keep(self.session.answer("POST", self._url("server.createSession"), json=keys))
        return self._login

    def _keep(self, answer: Any) -> None:
        with guarded(posting=False):
            self._login = {name: answer[name] for name in ("accessJwt", "refreshJwt", "did", "handle")}

    def _url(self, name: str) -> str:
        return f"{self.address}/xrpc/com.atproto.{name}"


def _reference(sent_id: str) -> dict[str, str]:
    return dict(zip(("uri", "cid"), sent_id.split(), strict=True))


CHANNEL = Bluesky
