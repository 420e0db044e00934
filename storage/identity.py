"""Which stored match a report is about."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from datetime import timedelta

from storage.records import BadData, League, Match, Report
from storage.trust import RESULTS_ONLY, SAME_DAY

BROUGHT_FORWARD = timedelta(days=4)


def places_match(report: Report) -> bool:
    """Whether the report may create a match or move one. Other reports only add to a match that exists."""
    return report.status is not None and report.source not in RESULTS_ONLY


def identify(league: League, reports: Sequence[Report], matches: Sequence[Match], keys: Mapping[str, int]) -> list[int]:
    """For each of one season's reports from one source, its match's id, or 0 if it has none yet.

    `keys` gives the match for each of the source's own ids. Surer evidence is used up first, so a moved match cannot
    take the place of another meeting of the same clubs.
    """
    meetings, by_id = defaultdict(list), {match.match_id: match for match in matches}
    for match in matches:
        if match.decided:
            meetings[frozenset((match.home, match.away))].append(match)

    def same_clubs(report: Report) -> list[Match]:
        return sorted(meetings[frozenset((report.home, report.away))], key=lambda m: abs(m.kickoff - report.kickoff))

    def same_key(report: Report) -> list[Match]:
        return [by_id[keys[report.key]]] if report.key and report.key in keys else []

    def same_key_and_clubs(report: Report) -> list[Match]:
        return [m for m in same_key(report) if {m.home, m.away} == {report.home, report.away}]

    def same_day(report: Report) -> list[Match]:
        return [m for m in same_clubs(report) if abs(m.kickoff - report.kickoff) <= SAME_DAY]

    def moved(report: Report) -> list[Match]:
        hosted = [m for m in same_clubs(report) if m.home == report.home]
        if league.double_round_robin:
            return hosted
        return [m for m in hosted if not m.finished and m.kickoff < report.kickoff + BROUGHT_FORWARD]

    def same_round(report: Report) -> list[Match]:
        """Team sheets have no date, and in the finals no number. They matter only before the match."""
        coming = [m for m in same_clubs(report) if m.awaited]
        return [m for m in coming if m.round == report.round or (report.round is None and "Round" not in m.round_name)]

    found, taken = [0] * len(reports), set[int]()
    evidence: tuple[Callable[[Report], list[Match]], ...] = (same_key_and_clubs, same_day, moved, same_key)
    for candidates in (same_round,) if reports[0].named else evidence:
        for index, report in enumerate(reports):
            if not found[index]:
                found[index] = next((m.match_id for m in candidates(report) if m.match_id not in taken), 0)
                if places_match(report):
                    taken.add(found[index])
    return found


def without_repeats(league: League, reports: Sequence[Report]) -> list[Report]:
    """Drop a fixture that is listed twice over, and refuse one that is listed in two ways."""
    seen: dict[object, Report] = {}
    for index, report in enumerate(reports):
        meeting = report.season if league.double_round_robin else league.day(report.kickoff)
        listed = places_match(report) and report.home and report.away
        if seen.setdefault((report.home, report.away, meeting) if listed else index, report) != report:
            raise BadData(f"{report} is listed twice, with different details")
    return list(seen.values())
