"""Home ground advantage in the AFL: what it is made of, and the AFL Lab's plots of it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from bot import charts
from bot.reports.output import Report, Table
from bot.reports.question import Question
from models.afl import home_ground
from models.afl.parts import HOME_LESS_AWAY, game_length
from models.model import Floats, Results
from storage.records import Match, TipsheetError

FEWEST_GAMES, VENUE_GAMES = 100, 25
SAME_CITY_KM = 20
UNITS = {
    "home": "Being named the home side",
    "crowd": "Crowd, per 10,000 (not known beforehand)",
    "free_kicks": "Free kicks, each (not known beforehand)",
    "familiarity": "Familiarity, per step in log recent games",
    "travel": "Travel, per 1,000 km",
    "sleeping_at_home": "Sleeping at home",
    "trips": "Trips so far this season, each",
    "rest": "Rest, per day",
    "wet": "Wet weather",
    "windy": "Windy weather",
    "venue": "The venue itself",
}
KEY = (
    "Points are to the home side, for its figure less the visitor's, after team and player strength.",
    "Gain is the fall in mean squared error from adding it to what the tips use (home and familiarity),",
    "when each season is forecast from earlier ones.",
)


def grounds_report(asked: Question, first: int, last: int, plot: Path | None) -> Report:
    forecaster = asked.forecaster
    played = [match for match in forecaster.played if first <= match.season <= last and match.ends <= asked.now]
    if len(played) < FEWEST_GAMES:
        raise TipsheetError(f"There are {len(played)} results in those seasons, and it takes at least {FEWEST_GAMES}.")
    since, chosen = played[0].season - 3, {match.match_id for match in played}  # earlier games warm up familiarity
    history = [match for match in forecaster.played if match.season >= since]
    rows = np.array([row for row, match in enumerate(history) if match.match_id in chosen])
    everything, km = forecaster.results(("frees_for", "inside_50s", "conditions"), since), _travel(asked, history)
    crowd = np.array([np.nan if match.attendance is None else match.attendance for match in history], np.float64)
    columns = {name: column[rows] for name, column in home_ground.predictors(everything, km, crowd).items()}
    results, forecast = everything[rows], forecaster.forecast("tipsheet", played, asked.now)
    assert forecast.reasons is not None
    assert forecast.total is not None
    left = (results.margin - forecast.reasons[:, [0, 2]].sum(axis=1)) / game_length(results.season)
    found, venues = home_ground.effects(columns, results.venue, results.season, left)
    percentage = home_ground.percentage_gain(columns["familiarity"], forecast.total, results.season, left)

    data: list[tuple[str, float, float, float, float, float]] = [
        (e.name, e.points, e.points - 1.96 * e.error, e.points + 1.96 * e.error, e.gain, e.gain_error) for e in found
    ]
    shown = [
        [UNITS[name], _signed(points), _between(low, high), _gain(*gain)] for name, points, low, high, *gain in data
    ]
    games, by_venue = Counter(results.venue.tolist()), []
    for name, number in forecaster.grounds.items():
        if games[number] > VENUE_GAMES:
            points, error = venues[number]
            data.append((f"venue: {name}", points, points - 1.96 * error, points + 1.96 * error, np.nan, np.nan))
            by_venue.append([name, games[number], _signed(points), _between(*data[-1][2:4])])
    facts = _facts(results, played, km[rows])
    data.append(("percentage_not_flat", np.nan, np.nan, np.nan, *percentage))
    data += [(name, value, *[np.nan] * 4) for name, (_, value) in facts.items()]  # type: ignore[misc]
    title = f"Home ground advantage, {played[0].season} to {played[-1].season}: {len(played):,} games"
    notes = [
        *KEY,
        f"A percentage of the expected total in place of flat points gains {_gain(*percentage) or 'nothing yet'}.",
    ]
    if plot:
        _plot(title, results, played, plot)
    return Report(
        Table(("Predictor", "Points", "95% interval", "Gain"), shown, title, notes),
        Table(("effect", "estimate", "low", "high", "gain", "gain_se"), data),
        [
            Table(("Venue", "Games", "Its own effect", "95% interval"), by_venue, "Venues, shrunk towards none"),
            Table(("Before any adjustment", ""), [[words, f"{value:+.2f}"] for words, value in facts.values()]),
        ],
    )


def _travel(asked: Question, matches: Sequence[Match]) -> Floats:
    """[match, side]: kilometres from the ground that each club uses most for its home games."""
    grounds, hosted = asked.competition.league.grounds, defaultdict[str | None, Counter[str | None]](Counter)
    for match in matches:
        hosted[match.home][match.venue] += 1

    def place(venue: str | None) -> tuple[float, float]:
        ground = grounds.get(venue or "")
        return (ground.latitude, ground.longitude) if ground else (np.nan, np.nan)

    bases = {club: place(venues.most_common(1)[0][0]) for club, venues in hosted.items()}
    homes = np.array([[bases.get(club, place(None)) for club in (match.home, match.away)] for match in matches])
    return home_ground.distances(homes, np.array([[place(match.venue)] for match in matches]))


def _facts(results: Results, played: Sequence[Match], km: Floats) -> dict[str, tuple[str, float]]:
    facts = {"mean_margin": ("The home side's margin", float(results.margin.mean()))}
    for stat, words in (("frees_for", "free kicks"), ("inside_50s", "inside 50s")):
        difference = results.details[stat] @ HOME_LESS_AWAY
        if (given := ~np.isnan(difference)).sum() > 2:
            facts[f"mean_{stat}"] = f"Its extra {words}", float(difference[given].mean())
            correlation = np.corrcoef(difference[given], results.margin[given])[0, 1]
            facts[f"correlation_{stat}"] = f"The correlation of {words} with the margin", float(correlation)
    shared = np.array([match.venue in ("M.C.G.", "Docklands") for match in played]) & (km.max(axis=1) < SAME_CITY_KM)
    if shared.any():
        words = f"Its margin in {shared.sum()} games between Melbourne clubs at the M.C.G. and Docklands"
        facts["mean_margin_in_melbourne"] = words, float(results.margin[shared].mean())
    return facts


def _plot(title: str, results: Results, played: Sequence[Match], path: Path) -> None:
    venues = np.array([match.venue or "" for match in played])
    busy = [name for name, games in Counter(venues.tolist()).most_common() if name and games > VENUE_GAMES][::-1]
    with charts.figure(path, title, columns=2, rows=2, height=4.6) as panels:
        by_venue = (("Home margin", results.margin), ("Total points", results.scores.sum(axis=1)))
        for panel, (label, values) in zip(panels, by_venue, strict=False):
            if busy:
                groups = [values[venues == name] for name in busy]
                panel.boxplot(groups, tick_labels=busy, orientation="horizontal", showfliers=False)
            panel.axvline(0 if values.min() < 0 else values.mean(), color="grey", linewidth=0.8, zorder=0)
            panel.set(xlabel=label)
        for panel, (stat, words) in zip(
            panels[2:], (("frees_for", "free kicks"), ("inside_50s", "inside 50s")), strict=True
        ):
            panel.scatter(results.details[stat] @ HOME_LESS_AWAY, results.margin, s=9, alpha=0.25, linewidths=0)
            panel.set(xlabel=f"Home less away {words}", ylabel="Home margin")


def _signed(points: float) -> str | None:
    return None if np.isnan(points) else f"{points:+.2f}"


def _between(low: float, high: float) -> str:
    return "" if np.isnan(low) else f"{low:+.2f} to {high:+.2f}"


def _gain(gain: float, error: float) -> str:
    return "" if np.isnan(gain) else f"{gain:+.1f} ± {error:.1f}"
