"""The published file: a copy of the working database, with commented views, that readers can hold open."""

import os
import re
from pathlib import Path
from typing import Any

import duckdb

from storage.database import Database, StorageError, literal
from storage.schema import migrations, open_working, stored_tables, version
from storage.trust import TRUST

DETAILS = ("team_stats", "player_stats", "officials", "odds", "weather", "rival_tips")
VIEWS = Path(__file__).with_name("views")
VIEW = re.compile(r"^-- (?P<about>.+)\nCREATE VIEW (?P<name>\w+) AS\n(?P<body>(?:.+\n)+)", re.MULTILINE)
COLUMN = re.compile(r"(?P<name>\w+),? +-- (?P<about>.+)$", re.MULTILINE)


def is_current(db: Database, path: Path) -> bool:
    return bool(db.value("SELECT published FROM store.state")) and path.exists()


def publish(db: Database, path: Path, scratch: Path) -> None:
    """Replace the file at `path` in one step. `scratch` must be on the same file system."""
    scratch.unlink(missing_ok=True)
    _log_of(scratch).unlink(missing_ok=True)
    copy(db, scratch)
    with scratch.open("rb+") as file:
        os.fsync(file.fileno())
    scratch.chmod(0o444)
    if _log_of(path).exists():  # a reader's leftover log would make the new file unopenable
        _log_of(path).replace(path.with_name(f"{path.name}.wal.old"))
    scratch.replace(path)
    db.run("UPDATE store.state SET published = true")


def copy(db: Database, path: Path) -> None:
    try:
        _copy(db, path)
    except duckdb.Error as error:
        raise StorageError(f"Cannot write {path}: {error}") from error


def mark_outdated(db: Database) -> None:
    db.run("UPDATE store.state SET published = false")


def open_public(path: Path) -> Database:
    """The published file, read-only. One that is missing or in an older format is made current in memory."""
    if path.exists():
        db = Database(path, read_only=True)
        if version(db) == len(migrations()):
            return db
        db.connection.close()
    db = open_working(None, path)
    _create_views(db)
    return db


def query(db: Database, sql: str) -> tuple[list[str], list[Any]]:
    """The column names and rows of one statement, which must only read."""
    try:
        statements = db.connection.extract_statements(sql)
        if len(statements) != 1 or statements[0].type != duckdb.StatementType.SELECT:
            raise StorageError("Give exactly one query, and one that only reads (SELECT, DESCRIBE, SHOW, SUMMARIZE).")
        cursor = db.connection.execute(sql)
        return [column[0] for column in cursor.description], cursor.fetchall()
    except duckdb.Error as error:
        raise StorageError(str(error)) from error


def _copy(db: Database, path: Path) -> None:
    working, tables = db.value("SELECT current_database()"), stored_tables(db)
    # Clients from 1.4 can read this version, and it refuses to replay another file's log.
    db.run(f"ATTACH {literal(path)} AS published (STORAGE_VERSION 'v1.4.0'); USE published")
    try:
        db.run("BEGIN; CREATE SCHEMA store")
        try:
            db.run(";".join(f'CREATE TABLE store.{table} AS FROM "{working}".store.{table}' for table in tables))
            _create_views(db)
        except BaseException:
            db.run("ROLLBACK")
            raise
        db.run("COMMIT")
    finally:
        db.run(f'USE "{working}"; DETACH published')


def _create_views(db: Database) -> None:
    """Run the files in views/, and store their comments. An undescribed column takes its namesake's."""
    sources = " UNION ".join(f"SELECT DISTINCT source FROM store.{table}" for table in DETAILS)
    db.run(
        f"CREATE TABLE store.trust AS SELECT source, rank() OVER (ORDER BY {TRUST}, source) AS rank FROM ({sources})"
    )
    script = "\n".join(path.read_text(encoding="utf-8") for path in sorted(VIEWS.glob("*.sql")))
    described: dict[str, str] = {}
    db.run(script)
    comments = []
    for view in VIEW.finditer(script):
        own = dict(COLUMN.findall(view["body"]))
        described = own | described
        comments.append(f"COMMENT ON VIEW {view['name']} IS {literal(view['about'])}")
        for column in db.connection.sql(f"FROM main.{view['name']}").columns:
            about = own.get(column) or described[column]
            comments.append(f'COMMENT ON COLUMN main.{view["name"]}."{column}" IS {literal(about)}')
    db.run(";".join(comments))


def _log_of(path: Path) -> Path:
    return path.with_name(f"{path.name}.wal")
