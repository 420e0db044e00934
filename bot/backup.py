"""A home's irreplaceable files in one zip, and back."""

import re
import tempfile
import time
import zipfile
import zlib
from pathlib import Path

from bot.home import Home
from storage import public
from storage.records import TipsheetError
from storage.schema import published_version

KEPT = re.compile(r"tipsheet\.duckdb|config\.yaml|templates/\w+\.txt|site/images/\w+\.png")
LARGEST = 20 * 10**9
WAITS_FOR_PUBLISHING = 30


def back_up(home: Home, config: Path, target: Path) -> None:
    """Safe while the daemon runs, because it only ever replaces these files whole."""
    if not home.public.exists():
        raise TipsheetError(f"There is nothing to back up yet in {home.path}.")
    if target.exists() and not _is_backup(target):
        raise TipsheetError(f"{target} is not an earlier backup, so it is left alone.")
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        partial = Path(scratch) / target.name
        with zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            archive.write(config, home.config.name)
            archive.write(_latest_database(home, Path(scratch)), home.public.name)
            for path in (*home.templates.glob("*.txt"), *home.images.glob("*.png")):
                archive.write(path, path.relative_to(home.path))
        partial.replace(target)


def restore(home: Home, source: Path) -> None:
    """Into a home with no data. The database is put in place last, so an interrupted restore can be repeated."""
    if home.public.exists() or home.working.exists():
        raise TipsheetError(f"{home.path} already has a database. Move that folder away, or choose another --home.")
    with tempfile.TemporaryDirectory(dir=home.private) as scratch:
        unpacked = Home(Path(scratch))
        _unpack(source, unpacked)
        published_version(unpacked.public)
        unpacked.public.chmod(0o444)
        files = [path for path in unpacked.path.rglob("*") if path.is_file()]
        for path in sorted(files, key=lambda path: path == unpacked.public):
            target = home.path / path.relative_to(unpacked.path)
            target.parent.mkdir(parents=True, exist_ok=True)
            path.replace(target)


def _is_backup(path: Path) -> bool:
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as archive:
        return "tipsheet.duckdb" in archive.namelist() and all(map(KEPT.fullmatch, archive.namelist()))


def _latest_database(home: Home, scratch: Path) -> Path:
    """The published one, unless publishing is stuck, as on a full disk. Then the daemon must be stopped."""
    for _ in range(WAITS_FOR_PUBLISHING):
        if not home.next_public.exists():
            return home.public
        time.sleep(0.1)
    with home.writing() as db:
        public.copy(db, scratch / home.next_public.name)
    return scratch / home.next_public.name


def _unpack(source: Path, into: Home) -> None:
    try:
        with zipfile.ZipFile(source) as archive:
            members = [member for member in archive.infolist() if KEPT.fullmatch(member.filename)]
            if sum(member.file_size for member in members) > LARGEST:
                raise TipsheetError(f"{source} holds more than {LARGEST // 10**9} GB.")
            archive.extractall(into.path, members)
    except (zipfile.BadZipFile, zlib.error) as error:
        raise TipsheetError(f"{source} is not a whole backup: {error}") from None
    if not into.public.exists():
        raise TipsheetError(f"{source} is not a backup: it has no {into.public.name}.")
