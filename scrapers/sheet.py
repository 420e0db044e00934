"""CSV files as sites and spreadsheets really save them: any separator, case or date spelling, under a title or not."""

import csv
import io
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, date, datetime, time, timedelta
from functools import cached_property, lru_cache
from itertools import islice
from typing import TypeVar

from storage.records import BadData

T = TypeVar("T")
SEPARATORS = ",;\t|"
HEADER_WITHIN = 30  # lines
BLANKS = frozenset({"", "-", "na", "n/a", "#n/a", "nan", "null"})
NUMERIC_DATE = re.compile(r"(\d{1,2})[/.-](\d{1,2})[/.-](\d{4}|\d{2})\b(?:[ T].*)?")
SPREADSHEET_EPOCH = date(1899, 12, 30)


class Row:
    """One row's cells by column name, in which case, spaces and underscores do not matter."""

    __slots__ = ("cells", "line", "sheet")

    def __init__(self, sheet: "Sheet", line: int, cells: list[str]) -> None:
        self.sheet, self.line, self.cells = sheet, line, cells

    def get(self, column: str) -> str | None:
        index = self.sheet.columns.get(_name(column))
        return None if index is None else _cleaned(self.cells[index])

    def text(self, column: str) -> str:
        if (value := self.get(column)) is None:
            raise BadData(f"{column} is empty")
        return value

    def number(self, column: str) -> float | None:
        return self._as(column, _number, "a number")

    def whole(self, column: str) -> int | None:
        return self._as(column, _whole, "a whole number")

    def crowd(self, column: str) -> int | None:
        """A whole number that may have its thousands set apart."""
        return self._as(column, lambda text: _whole(re.sub(r"[,. '](?=\d{3}$)", "", text)), "a whole number")

    def flag(self, column: str) -> bool:
        answers = {
            "1": True,
            "1.0": True,
            "true": True,
            "yes": True,
            "0": False,
            "0.0": False,
            "false": False,
            "no": False,
        }
        return bool(self._as(column, lambda text: answers[text.lower()], "1 or 0", required=True))

    def season(self, column: str = "season") -> int:
        """The year, from 2015 or 2015-16."""
        return self._as(column, lambda text: int(text.replace(",", "")[:4]), "a year", required=True) or 0

    def day(self, column: str = "date") -> date:
        return self._as(column, lambda text: _day(text, self.sheet.day_first), "a date", required=True) or date.min

    def clock(self, column: str) -> time | None:
        """It has a zone only if the text gives an offset."""
        return self._as(column, _clock, "a time")

    def figures(self, columns: Iterable[tuple[str, str]]) -> dict[str, float]:
        """The numbers that are present, from pairs of a name and its column."""
        return {name: value for name, column in columns if (value := self.number(column)) is not None}

    def _as(self, column: str, convert: Callable[[str], T], what: str, *, required: bool = False) -> T | None:
        text = self.text(column) if required else self.get(column)
        try:
            return None if text is None else convert(text)
        except (ValueError, KeyError, OverflowError):
            raise BadData(f"{column} is {str(text)[:40]!r}, which is not {what}") from None

    @contextmanager
    def blamed(self) -> Iterator[None]:
        try:
            yield
        except BadData as error:
            raise BadData(f"line {self.line}: {error}") from None


class Sheet:
    def __init__(self, content: bytes, layouts: Collection[frozenset[str]]) -> None:
        """Find the header that has all the columns of one of `layouts`, and read the rows below it."""
        from bs4.dammit import UnicodeDammit  # slow to import, and `status` reads no file

        text = UnicodeDammit(content, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
        self.usually_day_first = False
        lines = io.StringIO(text, newline=None).readlines()
        above, separator, header, self.layout = _find_header(lines, layouts)
        self.columns = {name: index for index, name in reversed(list(enumerate(header))) if name}
        self.rows: list[Row] = []
        reader = csv.reader(lines[above:], delimiter=separator, skipinitialspace=True)
        try:
            for cells in reader:
                filled = sum(1 for cell in islice(filter(str.strip, cells), 2))
                is_note = filled == 1 and len(cells) < len(self.layout)  # such as a footer
                if filled and not is_note and _name(cells[0]) != (header[0] or None):
                    self.rows.append(Row(self, above + reader.line_num, cells + [""] * (len(header) - len(cells))))
        except csv.Error as error:
            raise BadData(f"line {above + reader.line_num}: {error}") from error

    def has(self, column: str) -> bool:
        return _name(column) in self.columns

    def each(self, read: Callable[[Row], T], rows: Iterable[Row] | None = None) -> list[T]:
        """Apply `read` to every row, naming the line of any that is wrong."""
        found = []
        for row in self.rows if rows is None else rows:
            with row.blamed():
                found.append(read(row))
        return found

    @cached_property
    def day_first(self) -> bool:
        """Whether 01/02/2024 is in February, judged by the whole file."""
        texts = {text for row in self.rows for column in ("date", "datetime", "start_utc") if (text := row.get(column))}
        found = [(int(m[1]), int(m[2])) for text in texts if (m := NUMERIC_DATE.fullmatch(text))]
        if any(first > 12 for first, _ in found) or all(first == second for first, second in found):
            return True
        if any(second > 12 for _, second in found):
            return False
        # Matches come on neighbouring days, so one unchanging first number looks like a month.
        if self.usually_day_first and not (len(set(found)) > 1 and len({first for first, _ in found}) == 1):
            return True
        raise BadData(f"the date {min(texts)} could have its day or its month first; write dates as YYYY-MM-DD")


def _find_header(lines: list[str], layouts: Collection[frozenset[str]]) -> tuple[int, str, list[str], frozenset[str]]:
    nearest: tuple[int, frozenset[str]] = (1, frozenset())
    for number, line in enumerate(lines[:HEADER_WITHIN], 1):
        for separator in SEPARATORS:
            header = [_name(cell) for cell in line.split(separator)]
            for layout in layouts:
                if not (missing := frozenset(column for column in layout if _name(column) not in header)):
                    return number, separator, header, layout
                if len(layout) - len(missing) > nearest[0]:
                    nearest = len(layout) - len(missing), missing
    hint = f" (the nearest lacks {', '.join(sorted(nearest[1]))})" if nearest[1] else ""
    raise BadData(f"it is not a CSV file with a header that tipsheet knows{hint}")


@lru_cache(maxsize=1 << 12)
def _name(heading: str) -> str:
    return re.sub(r"[\s_\"'\ufeff]", "", heading.lower())


@lru_cache(maxsize=1 << 16)
def _cleaned(cell: str) -> str | None:
    text = " ".join(cell.split())
    return None if text.lower() in BLANKS else text


@lru_cache(maxsize=1 << 14)
def _number(text: str) -> float:
    plain = text.replace(",", ".").replace("−", "-")
    if not re.fullmatch(r"[+-]?(\d{1,9}\.?\d*|\.\d+)([eE][+-]?\d{1,2})?", plain):
        raise ValueError(text)
    return float(plain)


def _whole(text: str) -> int:
    if not (number := _number(text)).is_integer():
        raise ValueError(text)
    return int(number)


@lru_cache(maxsize=1 << 14)
def _day(text: str, day_first: bool) -> date:
    if found := NUMERIC_DATE.fullmatch(text):
        first, second, year = map(int, found.groups())
        century = 0 if year > 99 else 1900 if year >= 60 else 2000
        return date(year + century, *((second, first) if day_first else (first, second)))
    if re.fullmatch(r"\d{5}([.,]\d+)?", text):
        return SPREADSHEET_EPOCH + timedelta(days=int(text[:5]))
    from dateutil import parser as dateutil

    # dateutil fills in whatever is missing, so a part that follows the default was not in the text.
    one, other = (
        dateutil.parse(text, default=datetime(2000 + n, n, n, tzinfo=UTC), ignoretz=True).date() for n in (1, 3)
    )
    if one != other:
        raise ValueError(text)
    return one


@lru_cache(maxsize=1 << 10)
def _clock(text: str) -> time:
    if ":" not in text:
        raise ValueError(text)
    from dateutil import parser as dateutil

    return dateutil.parse(text, tzinfos=lambda _, offset: offset).timetz()
