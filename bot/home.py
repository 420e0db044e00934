"""The folder where everything lives, and the lock that keeps it to one writer."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from storage.database import Database
from storage.records import TipsheetError
from storage.schema import open_working

DEFAULT_CONFIG = Path(__file__).parent.with_name("config.yaml")  # beside the packages, in a checkout and in the wheel


class Home:
    def __init__(self, path: Path) -> None:
        self.path = path.expanduser().absolute()
        self.config = self.path / "config.yaml"
        self.public = self.path / "tipsheet.duckdb"
        self.site = self.path / "site"
        self.images = self.site / "images"
        self.templates = self.path / "templates"
        self.private = self.path / "private"
        self.working = self.private / "working.duckdb"
        self.next_public = self.private / "next.duckdb"  # it exists only while publishing is unfinished
        self.archive = self.private / "answers"
        self.scratch_marker = self.private / "scratch"

    @classmethod
    def scratch(cls, path: Path) -> "Home":
        """An empty home for a demo or a replay, in place of the last one there."""
        home = cls(path)
        if home.scratch_marker.exists():
            shutil.rmtree(home.path)
        elif home.path.exists() and any(home.path.iterdir()):
            raise TipsheetError(f"{home.path} was not made by tipsheet, so it is left alone. Choose another --home.")
        home.private.mkdir(parents=True)
        home.scratch_marker.touch()
        return home

    def create(self) -> None:
        self.private.mkdir(parents=True, exist_ok=True)
        if not self.config.exists():
            write_whole(self.config, DEFAULT_CONFIG.read_text(encoding="utf-8"))

    @contextmanager
    def writing(self) -> Iterator[Database]:
        """The working database, for this process alone. The lock dies with the process."""
        from filelock import FileLock, Timeout

        lock = FileLock(self.private / "lock", blocking=False)
        try:
            lock.acquire()
        except Timeout:
            raise TipsheetError(
                f"Another tipsheet is already running in {self.path}. Stop it first, or choose another --home."
            ) from None
        try:
            with open_working(self.working, self.public) as db:
                yield db
        finally:
            lock.release()


def write_whole(path: Path, text: str) -> None:
    """A reader sees the old text or the new, never a part."""
    partial = path.with_name(f".{path.name}.tmp")
    partial.write_bytes(text.encode())
    partial.replace(path)
