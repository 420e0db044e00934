"""What `tips`, `review` and `ratings` show. They only read, and know nothing later than `now`."""

from bot import wording
from bot.marking import marked, record_of
from bot.reports.output import Report, Table
from bot.reports.question import TIP_COLUMNS, Question
from bot.round_tips import RoundTips
from storage import rounds, tips
from storage.ratings import RATINGS

COMPUTED = "* Worked out now from what was known before the match. It is not part of the bot's record."


def tips_report(asked: Question) -> Report:
    found = RoundTips(asked)
    listed, recorded, computed = found.matches, found.recorded, found.unrecorded
    pairs = [(match, tip) for match in listed if (tip := recorded.get(match.match_id) or computed.get(match.match_id))]
    playing = [tip for match, tip in pairs if match.finished or match.awaited]
    notes = [wording.expectation(asked.competition.sport, playing)] if len(playing) > 1 else []
    notes = [*notes, *[COMPUTED] * bool(computed)] if pairs else asked.nothing("matches to tip in that round")
    shown = [
        [*asked.shown(match, tip), f"{wording.reasons(tip)} {'*' * (match.match_id in computed)}".strip()]
        for match, tip in pairs
    ]
    data = [[*asked.cells(match, tip), match.match_id in recorded] for match, tip in pairs]
    return Report(
        Table(
            ("When", "Match", "Tip", "Chance", "Result", "Why" * any(tip.from_ratings is not None for _, tip in pairs)),
            shown,
            asked.title(listed),
            notes,
        ),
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
        notes = [
            f"{scope}: {wording.record_line(record_of(sport, group), sport.three_way)}"
            for scope, group in scopes.items()
        ]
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
    notes = ["Overall is the expected margin against an average side on neutral ground."]
    given = list(next(iter(ratings.values()), {}))
    shown = [[n, team, *(f"{each[name]:.2f}" for name in given)] for n, (team, each) in enumerate(ratings.items(), 1)]
    data = [
        [asked.competition.key, season, asked.model, team, *map(each.get, RATINGS)] for team, each in ratings.items()
    ]
    headings = ("#", "Team", *(name.replace("_", " ").capitalize() for name in given))
    return Report(
        Table(headings, shown, title, notes if ratings else asked.nothing("matches in that round")),
        Table(("competition", "season", "model", "team", *RATINGS), data),
    )
