"""The folder where everything lives, and the lock that keeps it to one writer."""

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
        self.private = self.path / "private"
        self.archive = self.private / "answers"
        self.demo_marker = self.private / "fictional"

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
            with open_working(self.private / "working.duckdb", self.public) as db:
                yield db
        finally:
            lock.release()


def write_whole(path: Path, text: str) -> None:
    """A reader sees the old text or the new, never a part."""
    partial = path.with_name(f".{path.name}.tmp")
    partial.write_text(text, encoding="utf-8")
    partial.replace(path)
