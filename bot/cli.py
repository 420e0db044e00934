"""The command line. Commands import what they need when they run, so that the quick ones start quickly."""

import io
import logging
import sys
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

import click

from bot.clock import Clock, clock_from
from bot.output import FORMATS, Report, Table, emit
from storage.records import TipsheetError

if TYPE_CHECKING:
    from bot.config import Config
    from bot.home import Home

format_option = click.option("--format", "form", type=click.Choice(FORMATS, case_sensitive=False), default="table")


@dataclass
class Options:
    home_path: Path | None
    config_path: Path | None
    now: datetime | None
    mirror: str | None

    @cached_property
    def folder(self) -> Path:
        import platformdirs

        return self.home_path or platformdirs.user_data_path("tipsheet", appauthor=False)

    @cached_property
    def home(self) -> "Home":
        from bot.home import Home

        home = Home(self.folder)
        home.create()
        return home

    @cached_property
    def config(self) -> "Config":
        from bot.config import load_config

        return load_config(self.config_path or self.home.config)

    @cached_property
    def clock(self) -> Clock:
        return clock_from(self.now)

    def real_home(self) -> "Home":
        if self.home.demo_marker.exists():
            raise TipsheetError(f"{self.home.path} holds the fictional demo. Choose another --home for real matches.")
        return self.home


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (TipsheetError, OSError) as error:
            raise click.ClickException(str(error)) from error


class _Log(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        print(self.format(record), file=sys.stderr)  # looked up each time, so that lines pass above a progress bar


def _moment(_: click.Context, __: click.Parameter, text: str | None) -> datetime | None:
    if text is None:
        return None
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        moment = None
    if moment is None or not 1890 < moment.year < 2200:
        raise click.BadParameter(f"{text!r} is not a time such as 2018-03-21T09:00Z")
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _address(_: click.Context, __: click.Parameter, text: str | None) -> str | None:
    try:
        if text is None or (urlsplit(text).scheme in ("http", "https") and urlsplit(text).hostname):
            return text
    except ValueError:
        pass
    raise click.BadParameter(f"{text!r} is not an address such as http://127.0.0.1:8000")


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "--home",
    "home_path",
    envvar="TIPSHEET_HOME",
    show_envvar=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="Where everything lives. Default: your user data folder.",
)
@click.option(
    "--config",
    "config_path",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Settings. Default: config.yaml in the home.",
)
@click.option("--now", callback=_moment, metavar="ISO", help="Start the clock here (UTC unless it has an offset).")
@click.option("--mirror", callback=_address, metavar="URL", help="Ask URL/<host>/<path> in place of each source.")
@click.version_option(package_name="tipsheet")
@click.pass_context
def main(ctx: click.Context, /, **options: Any) -> None:
    """A tipping bot for the AFL and soccer. New here? Try `tipsheet demo`."""
    ctx.obj = Options(**options)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    log, handler = logging.getLogger("tipsheet"), _Log()
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%Y-%m-%d %H:%M:%S"))
    log.handlers = [handler]
    log.setLevel(logging.INFO)


@main.command()
@click.option("--once", is_flag=True, help="Do what is due, backfill for up to ten minutes, and exit.")
@click.pass_obj
def run(options: Options, once: bool) -> None:
    """Fetch, tip and post, until stopped."""
    from bot import channels, competitions, daemon
    from bot.engine import Engine, user_agent
    from scrapers.http import Archive, Client, is_loopback

    home, config = options.real_home(), options.config
    following = ", ".join(competition.key for competition in competitions.followed(config))
    if options.now and not options.mirror:
        raise click.UsageError("run takes --now only with --mirror, so that a real record cannot be backdated.")
    outlets = channels.configured(config)
    if options.now and (real := [outlet.name for outlet in outlets if not is_loopback(outlet.address)]):
        raise click.UsageError(f"run takes --now only when every channel is on loopback, and {real[0]} is not.")
    with home.writing() as db:
        client = Client(user_agent(config), Archive(home.archive), options.clock, options.mirror)
        engine = Engine(home, config, db, client, options.clock, outlets)
        if once:
            daemon.run_once(engine)
        else:
            logging.getLogger("tipsheet").info("Following %s in %s", following, home.path)
            daemon.run_forever(engine)
    sys.exit(int(once and engine.failed))


@main.command()
@click.pass_obj
def demo(options: Options) -> None:
    """Play a fictional season of each code, offline."""
    from bot.demo.play import play

    click.echo(play(options.folder / "demo"))


@main.command("import")
@click.argument("comp")
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.pass_obj
def import_(options: Options, comp: str, files: tuple[Path, ...]) -> None:
    """Load CSV files of results, statistics or odds."""
    from bot import jobs
    from bot.competitions import competition
    from bot.engine import publish
    from bot.importer import import_files
    from bot.jobs.context import Context

    home, config = options.real_home(), options.config
    named = competition(config, comp.lower())
    divisions = [named, competition(config, named.below)] if named.below else [named]
    with home.writing() as db:
        lines = import_files(db, divisions, files, options.clock())
        jobs.run_due(Context(db, named, options.clock()), jobs.BOOKKEEPING)
        publish(home, config, db, options.clock)
    click.echo("\n".join(lines))


def _report_command(name: str, summary: str) -> Callable[..., None]:
    @main.command(name, help=summary)
    @click.argument("comp", required=False)
    @click.option("--season", type=click.IntRange(1850, 2200), metavar="YEAR", help="The year in which it starts.")
    @click.option("--round", "number", type=click.IntRange(0, 99), metavar="N", help="Default: the current one.")
    @click.option("--model", default="tipsheet", show_default=True)
    @format_option
    @click.pass_obj
    def command(
        options: Options, comp: str | None, season: int | None, number: int | None, model: str, form: str
    ) -> None:
        from bot import reports
        from storage.public import open_public

        asked = reports.competitions_for(options.config, comp and comp.lower(), model.lower())
        with open_public(options.home.public) as db:
            questions = [reports.Question(db, each, options.clock(), model.lower(), season, number) for each in asked]
            emit([reports.REPORTS[name](question) for question in questions], form)

    return command


_report_command("tips", "Show a round's tips.")
_report_command("review", "Show how the recorded tips fared.")
_report_command("ratings", "Show the clubs' ratings.")


@main.command()
@click.pass_obj
def status(options: Options) -> None:
    """Show the health of each source, competition and channel."""
    from bot.status import describe, survey
    from storage.public import open_public

    with open_public(options.home.public) as db:
        items = survey(db, options.config, options.clock())
    click.echo("\n".join([f"home: {options.home.path}", *map(describe, items)]))
    sys.exit(int(any(item.troubles for item in items)))


@main.command()
@click.argument("query")
@format_option
@click.pass_obj
def sql(options: Options, query: str, form: str) -> None:
    """Run one read-only query on tipsheet.duckdb."""
    from storage import public

    with public.open_public(options.home.public) as db:
        table = Table(*public.query(db, query))
    emit([Report(table, table)], form)
