import re
from dataclasses import replace

import pytest

from scrapers.files import parse_file
from storage.records import BadData, Odds
from tests.driver import at
from tests.samples import FOOTY, LEAGUE, RESULTS_CSV

EPL = replace(LEAGUE, division="E0")
HEADER, BODY = RESULTS_CSV.split("\n", 1)


def soccer(text, encoding="utf-8"):
    return parse_file(text.encode(encoding), "soccer", [EPL]).reports["cup"]


def footy(text):
    return parse_file(text.encode(), "afl", [FOOTY]).reports["footy"]


def dates(pattern):
    return re.sub(r"(\d\d)/(\d\d)/20(\d\d)", pattern, RESULTS_CSV)


SAVED_AS = {
    "semicolons and decimal commas": HEADER.replace(",", ";") + "\n" + BODY.replace(",", ";").replace(".", ","),
    "tabs": RESULTS_CSV.replace(",", "\t"),
    "spaces after commas": RESULTS_CSV.replace(",", ", "),
    "every cell quoted": "\n".join('"' + line.replace(",", '","') + '"' for line in RESULTS_CSV.splitlines()),
    "a title and empty rows": f"My results\n\n{HEADER}\n,,,\n{BODY}\n\n",
    "a header in capitals": f"{HEADER.upper()}\n{BODY}",
    "a header in words": RESULTS_CSV.replace("Team", " Team"),
    "old Mac line ends": RESULTS_CSV.replace("\n", "\r"),
    "two files joined": f"{HEADER}\n{BODY.replace('E0,01', HEADER + chr(10) + 'E0,01')}",
    "ISO dates": dates(r"20\3-\2-\1"),
    "American dates": dates(r"\2/\1/20\3"),
    "dotted dates with short years": dates(r"\1.\2.\3"),
    "month names": dates(r"\1 \2 20\3").replace(" 08 ", " Aug ").replace(" 09 ", " September "),
    "twelve-hour times": RESULTS_CSV.replace("15:00", "3:00 PM").replace("16:30", "16:30:00"),
    "whole numbers with decimals": RESULTS_CSV.replace(",2,1,", ",2.0,1.0,"),
}


@pytest.mark.parametrize("how", SAVED_AS)
def test_a_file_as_people_save_it_reads_like_the_clean_one(how):
    assert soccer(SAVED_AS[how]) == soccer(RESULTS_CSV)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings(encoding):
    assert soccer(RESULTS_CSV, encoding)[1].home == "Köln Utopia"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (RESULTS_CSV.replace(",0,0,", ",nil,0,"), "line 3: fthg is 'nil', which is not a whole number"),
        (RESULTS_CSV.replace(",0,0,", ",,0,"), "line 3: .* lacks a team or a score"),
        (RESULTS_CSV.replace("18/08", "31/02"), "line 3: date is '31/02/2024', which is not a date"),
        (RESULTS_CSV.replace("18/08/2024", "18 August"), "line 3: date is '18 August'"),
        (RESULTS_CSV.replace("FTAG", "Goals"), "lacks ftag"),
        (RESULTS_CSV.replace("E0", "D1"), "division D1"),
        (HEADER, "no rows"),
        ("season,date,home,away,home_goals,away_goals\n2024,01/09/2024,A,B,1,0", "day or its month first"),
        (RESULTS_CSV.replace("17/08", "09/07").replace("18/08", "09/08").replace("01/09", "09/09"), "month first"),
        ("season,date,home_team,away_team,home_score,away_score\n2024,2024-04-01,A,B,1,0", "holds afl matches"),
    ],
)
def test_a_bad_file_gets_a_message_that_names_the_cause(text, message):
    with pytest.raises(BadData, match=message):
        soccer(text)


def test_team_statistics_come_two_rows_to_a_match():
    (report,) = soccer(
        "season,date,team,opponent,home,shots,referee\n"
        "2024-25,2024-08-17,B,A,0,4,R One\n2024-25,2024-08-17,A,B,1,9,R One"
    )
    assert (report.home, report.home_stats, report.away_stats, report.status) == ("A", {"shots": 9}, {"shots": 4}, None)


def test_expected_goals():
    (report,) = soccer("div,season,datetime,home,away,home_xg,away_xg\nE0,2024,2024-08-17 15:00:00,A,B,1.5,0.25")
    assert (report.home_stats, report.away_stats) == ({"xg": 1.5}, {"xg": 0.25})


def test_afl_results_use_the_official_round():
    header = "season,round,squiggle_round,date,start_utc,home_team,away_team,home_score,away_score,attendance,umpires"
    opener, final = footy(
        f'{header}\n2024,1,0,2024-03-07,2024-03-07T14:00:00+05:30,A,B,80,70,"40,012",U One|U Two\n'
        "2024,Grand Final,28,2024-09-28,,B,A,1,2,,"
    )
    assert (opener.round, opener.kickoff, opener.attendance, len(opener.officials)) == (
        0,
        at("2024-03-07T08:30"),
        40012,
        2,
    )
    assert (final.round, final.round_name, final.time_known) == (28, "Grand Final", False)


def test_afl_players_and_odds_name_their_match_by_id():
    rows = "20240307_AAA_BBB,1,Player_One,12,80\n20240307_AAA_BBB,0,Player_Two,5,70\n20240307_AAA_BBB,0,Unused,0,0"
    (report,) = footy(f"match_id,is_home,player_id,kicks,time_on_ground_pct\n{rows}")
    assert (report.home, [(line.at_home, line.stats["kicks"]) for line in report.players]) == (
        "AAA",
        [(True, 12), (False, 5)],
    )
    (report,) = footy("match_id,home_odds_close,away_odds_close,home_line_close\n20240307_AAA_BBB,1.5,2.6,-12.5")
    assert report.odds == (Odds("market", True, home=1.5, away=2.6, line=-12.5),)
