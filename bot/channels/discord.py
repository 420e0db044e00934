"""Discord, through a webhook. Its address is its secret."""

import json
import re

from bot.channels.channel import CannotTell, Channel, Part
from bot.channels.web import Session, guarded
from bot.config import ChannelConfig

KEYS = ("DISCORD_WEBHOOK_URL",)
LIMIT, LONGEST_ALT = 2000, 1024
MARKUP = re.compile(r"[\\*_~`|<>\[\]]|^[-#]", re.MULTILINE)


class Discord(Channel):
    name, variable = "discord", KEYS[0]

    def __init__(self, settings: ChannelConfig) -> None:
        super().__init__(settings)
        self.session = Session()

    @property
    def address(self) -> str:  # type: ignore[override]
        return self.secrets(self.variable)[0]

    def fits(self, text: str) -> bool:
        return len(text.encode("utf-16-le")) // 2 <= LIMIT

    def inert(self, text: str) -> str:
        return MARKUP.sub(r"\\\g<0>", super().inert(text))

    def send(self, part: Part) -> str:
        described = [{"id": n, "description": image.alt[:LONGEST_ALT]} for n, image in enumerate(part.images)]
        payload = {"content": part.text, "allowed_mentions": {"parse": []}, "attachments": described}
        form = {f"files[{n}]": (f"chart{n}.png", image.png, "image/png") for n, image in enumerate(part.images)}
        files = {"payload_json": (None, json.dumps(payload), "application/json"), **form}
        with guarded(posting=True):
            return str(
                self.session.answer("POST", self.address, posting=True, params={"wait": "true"}, files=files)["id"]
            )

    def find(self, part: Part) -> str | None:
        raise CannotTell("a webhook cannot list its posts")

    def check(self) -> str:
        with guarded(posting=False):
            return str(self.session.answer("GET", self.address)["name"])


CHANNEL = Discord
