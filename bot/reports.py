"""What `tips`, `review` and `ratings` show. They only read, and know nothing later than `now`."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any

from bot import wording
from bot.competitions import Competition, competition, followed
from bot.config import Config, suggestion
from bot.forecasting import Forecaster, model_names
from bot.marking import marked, record_of
from bot.output import Report, Table
from storage import matches, rounds, tips
from storage.database import Database
from storage.records import Match, TipsheetError
from storage.tips import Tip

TIP_COLUMNS = (
    "competition", "season", "round", "match_id", "date", "kickoff", "home", "away", "venue", "status", "model",
    "made_at", "pick", "p_home", "p_draw", "p_away", "margin", "score", "p_score", "home_score", "away_score",
)  # fmt: skip
COMPUTED = "* Worked out now from what was known before the match. It is not part of the bot's record."


def competitions_for(config: Config, key: str | None, model: str) -> list[Competition]:
    """The competition named, or else each followed one that has the model."""
    asked = [competition(config, key)] if key else followed(config)
    if having := [each for each in asked if model in model_names(each)]:
        return having
    names = sorted({name for each in asked for name in model_names(each)})
    raise TipsheetError(f"There is no model {model!r} for {key or 'these competitions'}{suggestion(model, names)}")


@dataclass
class Question:
    db: Database
    competition: Competition
    now: datetime
    model: str
    season: int | None = None
    round: int | None = None

    @cached_property
    def known(self) -> list[Match]:
        """The season asked for, or else the last two that had begun by `now`."""
        key = self.competition.key
        last = self.season or matches.latest_season(self.db, key, self.competition.season_at(self.now))
        return [match.as_of(self.now) for match in matches.load(self.db, key, self.season or last - 1, last)]

    @cached_property
    def forecaster(self) -> Forecaster:
        return Forecaster(self.competition, matches.load(self.db, self.competition.key))

    def chosen(self, default: tuple[int, int] | None) -> list[Match]:
        """The round asked for, a whole season if only that was given, or else the default round."""
        if self.season and self.round is None:
            return self.known
        key = default and (default[0], default[1] if self.round is None else self.round)
        return [match for match in self.known if (match.season, match.round) == key]

    def title(self, listed: list[Match]) -> str:
        if not listed:
            return self.competition.name
        whole = len({match.round for match in listed}) > 1
        name = (
            self.competition.season_name(listed[0].season) if whole else wording.round_title(self.competition, listed)
        )
        return f"{name} ({self.model})"

    def nothing(self, what: str) -> list[str]:
        if not self.known and not self.season:
            return [
                "No matches are stored yet. Start with `tipsheet run` or `tipsheet import`, or try `tipsheet demo`."
            ]
        return [f"There are no {what}."]

    def cells(self, match: Match, tip: Tip) -> list[Any]:
        day = self.competition.league.day(match.kickoff)
        return [day if name == "date" else getattr(tip if hasattr(tip, name) else match, name) for name in TIP_COLUMNS]

    def shown(self, match: Match, tip: Tip) -> list[str]:
        words = [wording.when(self.competition, match), f"{match.home} v {match.away}", wording.short_tip(tip)]
        return [*words, wording.percent(tip.confidence), wording.result(match)]


def tips_report(asked: Question) -> Report:
    listed = [match for match in asked.chosen(rounds.current(asked.known, asked.now)) if match.decided]
    recorded = tips.standing(asked.db, listed, asked.model, asked.now)
    missing = [match for match in listed if match.match_id not in recorded and (match.finished or match.awaited)]
    computed = {tip.match_id: tip for tip in asked.forecaster.tips(asked.model, missing, asked.now)} if missing else {}
    pairs = [(match, tip) for match in listed if (tip := recorded.get(match.match_id) or computed.get(match.match_id))]
    playing = [tip for match, tip in pairs if match.finished or match.awaited]
    notes = [wording.expectation(asked.competition.sport, playing)] if len(playing) > 1 else []
    notes = [*notes, *[COMPUTED] * bool(computed)] if pairs else asked.nothing("matches to tip in that round")
    shown = [[*asked.shown(match, tip), "*" * (match.match_id in computed)] for match, tip in pairs]
    data = [[*asked.cells(match, tip), match.match_id in recorded] for match, tip in pairs]
    return Report(
        Table(("When", "Match", "Tip", "Chance", "Result", ""), shown, asked.title(listed), notes),
        Table((*TIP_COLUMNS, "recorded"), data),
    )


def review_report(asked: Question) -> Report:
    """Only tips that were recorded before their matches are ever reviewed."""
    sport = asked.competition.sport
    everything = marked(sport, asked.known, tips.standing(asked.db, asked.known, asked.model, asked.now))
    tipped = {(entry.match.season, entry.match.round) for entry in everything}
    listed = asked.chosen(max(tipped & rounds.complete_rounds(asked.known) or tipped, default=None))
    entries = [entry for entry in everything if entry.match in listed]
    notes = asked.nothing("results of recorded tips to review")
    if entries:
        season = [entry for entry in everything if entry.match.season == listed[0].season]
        scopes = {"Season": season} if listed is asked.known else {"Round": entries, "Season": season}
        notes = [f"{scope}: {wording.record_line(sport, record_of(sport, group))}" for scope, group in scopes.items()]
    shown = [[*asked.shown(e.match, e.tip), "yes" if e.mark.correct else "no", f"{e.mark.bits:+.2f}"] for e in entries]
    data = [[*asked.cells(e.match, e.tip), e.mark.correct, e.mark.error, e.mark.bits, e.mark.rps] for e in entries]
    return Report(
        Table(("When", "Match", "Tip", "Chance", "Result", "Right", "Bits"), shown, asked.title(listed), notes),
        Table((*TIP_COLUMNS, "correct", "error", "bits", "rps"), data),
    )


def ratings_report(asked: Question) -> Report:
    """As they stand, or as they stood at the end of the season or round asked for."""
    listed = asked.chosen(rounds.current(asked.known, asked.now))
    ratings, season, title = {}, 0, asked.competition.name
    if listed:
        season, moment = listed[0].season, asked.now
        if asked.season or asked.round is not None:
            played = listed if asked.round is None else next(iter(rounds.clusters(listed)), listed)
            moment = min(moment, max(match.ends for match in played))
        ratings = asked.forecaster.ratings(asked.model, season, moment)
        title = f"{asked.competition.season_name(season)} ({asked.model})"
    notes = ["The expected margin against an average side on neutral ground."]
    shown = [[rank, team, f"{value:+.2f}"] for rank, (team, value) in enumerate(ratings.items(), 1)]
    data = [[asked.competition.key, season, asked.model, team, value] for team, value in ratings.items()]
    return Report(
        Table(("#", "Team", "Rating"), shown, title, notes if ratings else asked.nothing("matches in that round")),
        Table(("competition", "season", "model", "team", "overall"), data),
    )


REPORTS = {"tips": tips_report, "review": review_report, "ratings": ratings_report}
