"""The command line. Commands import what they need when they run, so that the quick ones start quickly."""

from bot.cli import backup, footy, ladder, operate, publish, read, referees, study  # noqa: F401 (each adds its commands)
from bot.cli.options import main

__all__ = ["main"]
