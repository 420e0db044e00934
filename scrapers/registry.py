"""Finding a source by its name, which starts with that of its site's module. An unused site is never imported."""

from importlib import import_module
from importlib.util import find_spec

from scrapers.source import Source


def source_named(name: str) -> Source:
    site = name if find_spec(f"scrapers.{name}") else name.rpartition("_")[0]  # such as squiggle_tips
    sources: tuple[Source, ...] = import_module(f"scrapers.{site}").SOURCES
    return {source.name: source for source in sources}[name]
