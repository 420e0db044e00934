"""The words of posts. The first line is a title, the summary comes next, and a channel may break between any lines."""

from collections import Counter
from collections.abc import Sequence
from math import prod

from bot.competitions import Competition, Sport
from bot.marking import Record, chances_right
from storage.outbox import Kind
from storage.records import Match
from storage.tips import Tip

HEADLINES = {
    Kind.TIPS: "tips",
    Kind.UPDATE: "we have changed our mind",
    Kind.REVIEW: "review",
    Kind.EXTRA_REVIEW: "more results",
}


def round_title(competition: Competition, matches: Sequence[Match]) -> str:
    names = Counter(match.round_name for match in matches)
    return f"{competition.season_name(matches[0].season)}, {names.most_common(1)[0][0]}"


def tips_post(competition: Competition, kind: Kind, matches: Sequence[Match], tips: Sequence[Tip]) -> str:
    if kind == Kind.EXTRA_TIPS:
        headline = f"{matches[0].kickoff.astimezone(competition.league.zone):%A %d %B}".replace(" 0", " ")
    elif kind == Kind.UPDATE:  # the time tells it from an earlier change to the same tip
        headline = (
            f"{HEADLINES[kind]} ({max(tip.made_at for tip in tips).astimezone(competition.league.zone):%a %H:%M})"
        )
    else:
        headline = HEADLINES[kind]
    summary = [expectation(competition.sport, tips)] if kind != Kind.UPDATE and len(tips) > 1 else []
    return "\n".join([f"{round_title(competition, matches)}: {headline}", *summary, *map(tip_line, tips)])


def review_post(
    competition: Competition, kind: Kind, matches: Sequence[Match], this_round: Record, season: Record, missing: int
) -> str:
    lines = [
        f"{round_title(competition, matches)}: {HEADLINES[kind]}",
        f"{'Round' if kind == Kind.REVIEW else 'These matches'}: {record_line(competition.sport, this_round)}",
        f"Season: {record_line(competition.sport, season)}",
    ]
    if missing:
        lines.append(f"{missing} {'match has' if missing == 1 else 'matches have'} no result yet.")
    return "\n".join(lines)


def tip_line(tip: Tip) -> str:
    if tip.score:
        return f"{tip.home} {tip.score} {tip.away} ({tip.winner or 'draw'} {percent(tip.confidence)})"
    loser = tip.away if tip.pick == "home" else tip.home
    return f"{tip.winner} by {winning_margin(tip)} over {loser} ({percent(tip.confidence)})"


def short_tip(tip: Tip) -> str:
    """For a table that already names the match."""
    if tip.score:
        return f"{tip.winner or 'Draw'}, {tip.score}"
    return f"{tip.winner} by {winning_margin(tip)}" if tip.winner else "Draw"


def reasons(tip: Tip) -> str:
    """The parts of the margin, in points to the side that is tipped."""
    parts = {"ratings": tip.from_ratings, "ground": tip.from_ground, "players": tip.from_players}
    sign = -1 if tip.pick == "away" else 1
    return ", ".join(f"{name} {round(sign * points):+d}" for name, points in parts.items() if points is not None)


def winning_margin(tip: Tip) -> int:
    return max(1, round(abs(tip.margin)))


def expectation(sport: Sport, tips: Sequence[Tip]) -> str:
    chances = chances_right(sport, tips)
    exact = sum(tip.p_score or 0 for tip in tips)
    scores = f", and {exact:.1f} exact scores" if exact else ""
    everything = prod(chances)
    odds = percent(everything) if everything > 0.1 else f"1 in {float(f'{1 / max(everything, 1e-15):.2g}'):,.0f}"
    return f"We expect {sum(chances):.1f} of {len(tips)} right{scores}. Chance of a clean sweep: {odds}."


def record_line(sport: Sport, record: Record) -> str:
    accuracy = f"RPS {record.rps:.3f}" if sport.three_way else f"MAE {record.mae:.1f}"
    right = f"{record.correct} of {record.tipped} right (expected {record.expected:.1f})"
    return f"{right}, {accuracy}, {record.bits:+.2f} bits"


def percent(probability: float) -> str:
    return ">99%" if probability >= 0.995 else "<1%" if probability < 0.005 else f"{probability:.0%}"


def when(competition: Competition, match: Match) -> str:
    """In the competition's own time."""
    local = match.kickoff.astimezone(competition.league.zone)
    return f"{local:%a} {local.day} {local:%b}" + (f" {local:%H:%M}" if match.time_known else "")


def result(match: Match) -> str:
    return f"{match.home_score}-{match.away_score}" if match.finished else "" if match.awaited else match.status
