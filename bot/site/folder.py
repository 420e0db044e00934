"""Writing the site's files, and only those that have changed."""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import jinja2

from bot import wording
from bot.home import write_whole
from bot.pictures import Picture

TEMPLATES = Path(__file__).parents[1] / "templates" / "site"


@dataclass
class Folder:
    path: Path
    images: Path
    charts: bool
    note: str
    _drew: bool = False

    def __post_init__(self) -> None:
        self.path.mkdir(exist_ok=True)

    def page(self, name: str, template: str, **facts: object) -> None:
        """A page carries a fingerprint of what it was made from."""
        fingerprint = hashlib.sha256(repr(facts).encode() + _templates_digest()).hexdigest()[:20]
        if (self.path / name).exists():
            with (self.path / name).open("rb") as old:
                if fingerprint.encode() in old.read(200):
                    return
        self.render(
            name, template, **{"heading": "", "menu": {}, **facts}, fingerprint=fingerprint, note=self.note, file=name
        )

    def render(self, name: str, template: str, **facts: object) -> None:
        self.write(name, _environment().get_template(template).render(facts))

    def write(self, name: str, text: str) -> None:
        if not (self.path / name).exists() or (self.path / name).read_bytes() != text.encode():
            write_whole(self.path / name, text)

    def draw(self, pictures: Iterable[Picture]) -> list[tuple[str, str]]:
        """Each one's file name and alt text."""
        before = set(self.images.glob("*.png")) if self.charts else set()
        drawn = [(picture.save(self.images), picture.alt) for picture in pictures] if self.charts else []
        self._drew |= any(self.images / name not in before for name, _ in drawn)
        return drawn

    def prune(self, in_posts: set[str]) -> None:
        """Remove the pictures that newer ones have replaced."""
        if self._drew:
            pages = "".join(page.read_text(encoding="utf-8") for page in self.path.glob("*.html"))
            used = in_posts | set(re.findall(r'src="images/([^"]+)"', pages))
            for path in self.images.glob("*.png"):
                if path.name not in used and re.fullmatch(r"[0-9a-f]{16}", path.stem):
                    path.unlink()


@cache
def _templates_digest() -> bytes:
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(TEMPLATES.iterdir()))).digest()


@cache
def _environment() -> jinja2.Environment:
    loader = jinja2.FileSystemLoader(TEMPLATES)
    environment = jinja2.Environment(
        loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=jinja2.StrictUndefined
    )
    environment.filters["percent"] = wording.percent
    return environment
