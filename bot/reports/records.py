"""The live leaderboard and the backtest. They are scored alike, and never mixed."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from bot.forecasting import Forecaster, model_names
from bot.progress import tracked
from bot.reports.output import Report, Table
from bot.reports.question import TIP_COLUMNS, Question
from bot.reports.scorecard import Entry, calibration_table, scorecard
from storage import tips
from storage.records import TipsheetError

PLAYED_AS_NAMED = "The side that played stands for the side that was named."


def leaderboard_report(asked: Question) -> Report:
    """Every model's recorded tips in a season or round: the latest season with any, unless one is named."""
    competition = asked.competition
    played = [match for match in asked.known if match.finished and asked.round in (None, match.round)]
    recorded = {name: tips.standing(asked.db, played, name, asked.now) for name in model_names(competition)}
    played = [match for match in played if any(match.match_id in each for each in recorded.values())]
    played = [match for match in played if match.season == played[-1].season]
    entries = {name: Entry.of(played, each) for name, each in recorded.items()}
    subject = competition.season_name(played[0].season) if played else competition.name
    return scorecard(asked.db, competition, played, entries, f"{subject}: tips recorded before their matches")


def backtest_report(
    asked: Question, first: int, last: int, models: Sequence[str], without: Collection[str]
) -> tuple[Report, Table]:
    """The scores, and every tip."""
    competition, forecaster = asked.competition, Forecaster(asked.db, asked.competition, without)
    played = [m for m in forecaster.matches if m.finished and first <= m.season <= last and m.ends <= asked.now]
    if not played:
        raise TipsheetError(f"No results of {competition.key} from {first} to {last} are stored. Run or import first.")
    made = {model: forecaster.tips(model, played, asked.now) for model in tracked(models, "Backtesting")}
    entries = {model: Entry.of(played, {tip.match_id: tip for tip in each}) for model, each in made.items()}
    title = f"{competition.name}, seasons {played[0].season} to {played[-1].season}: a backtest, not a live record"
    report = scorecard(asked.db, competition, played, entries, title)
    if competition.sport.has_players:
        report = replace(report, shown=replace(report.shown, notes=[*report.shown.notes, PLAYED_AS_NAMED]))
    bands = [calibration_table(competition, played, name, entry) for name, entry in entries.items()]
    rows = (asked.cells(match, tip) for each in made.values() for match, tip in zip(played, each, strict=True))
    return replace(report, extras=bands if len(bands) == 1 else ()), Table(TIP_COLUMNS, rows)
