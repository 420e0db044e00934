"""Made-up seasons in which the truth about every decision is known."""

import csv
from datetime import date, timedelta

import numpy as np

from models.officiating.played import Played, opposed

FIRST_SEASON = 2016
OFFICIALS = 12


def schedule(clubs):
    """[match, (home, away)] for a double round robin, in rounds."""
    turning = np.arange(1, clubs)
    orders = [np.append(0, np.roll(turning, turn)) for turn in range(clubs - 1)]
    rounds = [np.column_stack([order[: clubs // 2], order[: clubs // 2 - 1 : -1]]) for order in orders]
    half = np.concatenate([pairs[:, ::-1] if turn % 2 else pairs for turn, pairs in enumerate(rounds)])
    return np.concatenate([half, half[:, ::-1]])


def simulate(seed, seasons=1, clubs=20, planted=None, empty_season=None):
    """Stronger sides attack more, and so win more penalties, fouls and free kicks, with no bias at all.

    `planted` takes the matches and gives log factors, [match, side], on any of fouls, penalties, cards and frees.
    """
    random = np.random.default_rng(seed)
    pairs = np.tile(schedule(clubs), (seasons, 1))
    season = np.repeat(np.arange(seasons), clubs * (clubs - 1))
    strength = np.linspace(-1.6, 1.6, clubs) + random.normal(0, 0.3, (seasons, clubs))
    level = strength[season[:, None], pairs] + [0.25, -0.25]
    edge = level - opposed(level) + random.normal(0, 0.6, (len(pairs), 1)) * [1, -1]

    def count(mean, slope, factor=0):
        return random.poisson(mean * np.exp(slope * edge + factor)).astype(float)

    def share(attempts, chance):
        return random.binomial(attempts.astype(int), chance).astype(float)

    goals, passes, shots, duels = count(1.3, 0.22), count(440, 0.15), count(12, 0.2), count(30, 0)[:, :1]
    aerials_won = np.abs(duels * [0, 1] - share(duels, 0.5))
    stats = {
        "possession_pct": 100 * passes / passes.sum(axis=1, keepdims=True),
        "passes": passes,
        "passes_accurate": share(passes, 0.78 + 0.02 * edge),
        "passes_final_third": share(passes, 0.3 + 0.01 * edge),
        "aerials_won": aerials_won,
        "aerials_lost": opposed(aerials_won),
        "dribbles_won": count(9, 0.1),
        "interceptions": count(14, -0.05),
        "corners": count(5, 0.15),
        "inside_50s": count(52, 0.08),
        "tackles": count(62, 0),
    }
    played = Played(
        season=FIRST_SEASON + season,
        clubs=pairs,
        wins=(goals > opposed(goals)) + (goals == opposed(goals)) / 3,
        ground=pairs[:, 0],
        officials=random.integers(OFFICIALS, size=(len(pairs), 1)),
        empty=FIRST_SEASON + season == empty_season,
        stats=stats,
    )
    bias = dict.fromkeys(("fouls", "penalties", "cards", "frees"), 0) | (planted(played) if planted else {})
    temper = random.normal(0, 0.12, (len(pairs), 1))  # some matches are rougher for both sides
    penalties, frees = count(0.125, 0.25, bias["penalties"]), count(19, 0.02, bias["frees"] + temper)
    fouls = count(11, 0.04, bias["fouls"] + temper)
    stats |= {
        "goals": goals,
        "shots": shots + penalties,
        "shots_inside_box": share(shots, 0.6) + penalties,
        "penalties_awarded": penalties,
        "fouls_won": fouls,
        "fouls_committed": opposed(fouls),
        "yellow_cards": count(1.7, -0.08, bias["cards"] + temper),
        "red_cards": count(0.06, -0.08, bias["cards"]),
        "frees_for": frees,
        "contested_possessions": count(120, 0.03) + frees,
    }
    return played


def club(number):
    return f"Fable {chr(ord('A') + number)}"


def write_files(folder, played, stats=True):
    """The results in football-data.co.uk's layout and, if wanted, every statistic with two rows to a match."""
    results, sides, a_round = [], [], (played.clubs.max() + 1) // 2
    for n, (season, pair) in enumerate(zip(played.season.tolist(), played.clubs.tolist(), strict=True)):
        saturday = date.fromisocalendar(season, 33, 6) + timedelta(
            weeks=int(n - played.season.searchsorted(season)) // int(a_round)
        )
        names, whistle = [*map(club, pair)], f"Whistle{played.officials[n, 0]}"
        row = {"Div": "E0", "Date": f"{saturday:%d/%m/%Y}", "HomeTeam": names[0], "AwayTeam": names[1]}
        for side, letter in enumerate("HA"):
            columns = {
                "FT{}G": "goals",
                "{}S": "shots",
                "{}C": "corners",
                "{}F": "fouls_committed",
                "{}Y": "yellow_cards",
            }
            row |= {column.format(letter): int(played.stats[stat][n, side]) for column, stat in columns.items()}
            about = {"season": season, "date": saturday, "team": names[side], "opponent": names[1 - side]}
            about |= {"home": 1 - side, "referee": f"Tin {whistle}", "capacity": 40_000}
            about |= {"attendance": 0 if played.empty[n] else 12_000 + 1_000 * pair[0]}
            sides.append(about | {stat: values[n, side] for stat, values in played.stats.items()})
        results.append(row | {"Referee": f"T {whistle}"})
    paths = [folder / "results.csv", folder / "stats.csv"][: 1 + stats]
    for path, rows in zip(paths, (results, sides), strict=False):
        with path.open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, rows[0])
            writer.writeheader()
            writer.writerows(rows)
    return paths
