"""The pictures for posts and the site. Each is sized for a phone, and its alt text gives its substance."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from bot import charts, wording
from bot.competitions import Competition
from bot.marking import Marked, calibration_of
from bot.wording import percent
from storage.ladder import Prospect
from storage.records import Match
from storage.tips import Tip

if TYPE_CHECKING:
    from matplotlib.axes import Axes

WIDTH = 4.8  # inches, at which 10-point text is still legible across a phone
HOME, AWAY, NEUTRAL = charts.COLOURS[0], charts.COLOURS[1], "#c4c9ce"
LONGEST_LABEL = 24
MOST_LINES = 5


@dataclass(frozen=True)
class Picture:
    title: str
    alt: str
    height: float
    draw: Callable[["Axes"], None]
    data: object  # all that it shows, which names its file

    def save(self, folder: Path) -> str:
        """Draw it unless it has been drawn before, and return its file's name."""
        path = folder / f"{hashlib.sha256(repr((self.title, self.data)).encode()).hexdigest()[:16]}.png"
        if not path.exists():
            folder.mkdir(parents=True, exist_ok=True)
            with charts.figure(path.with_suffix(".part.png"), self.title, height=self.height, width=WIDTH) as (panel,):
                self.draw(panel)
            path.with_suffix(".part.png").replace(path)
        return path.name


def tips_card(competition: Competition, matches: Sequence[Match], tips: Sequence[Tip]) -> Picture:
    chances = [wording.chances(competition.sport, tip) for tip in tips]

    def draw(panel: "Axes") -> None:
        for row, (match, tip, shares) in enumerate(zip(matches, tips, chances, strict=True)):
            colours = (HOME, NEUTRAL, AWAY) if len(shares) == 3 else (HOME, AWAY)
            panel.barh(
                [row] * len(shares), shares, 0.14, np.cumsum([0, *shares[:-1]]), color=colours, edgecolor="white"
            )
            for x, edge, team, share in ((0, "left", tip.home, shares[0]), (1, "right", tip.away, shares[-1])):
                weight = "bold" if team == tip.winner else "normal"
                panel.text(x, row - 0.13, _label(team), ha=edge, va="bottom", fontweight=weight)
                panel.text(x, row + 0.13, percent(share), ha=edge, va="top", fontsize=9)
            call = tip.score or f"by {wording.winning_margin(tip)}"
            panel.text(
                0.5,
                row + 0.13,
                f"{wording.when(competition, match)}  ·  {call}",
                ha="center",
                va="top",
                fontsize=9,
                color="#444",
            )
        panel.set(xlim=(0, 1), ylim=(len(tips) - 0.5, -0.5))
        panel.axis("off")

    title = wording.round_title(competition, matches)
    alt = "; ".join(f"{tip.home} v {tip.away}: {wording.short_tip(tip)}, {percent(tip.confidence)}" for tip in tips)
    return Picture(title, f"Tips for {title}. {alt}.", 0.5 + 0.62 * len(tips), draw, (matches, tips))


def positions(competition: Competition, season: int, rows: Sequence[Prospect]) -> Picture:
    table = np.array([row.positions for row in rows])

    def draw(panel: "Axes") -> None:
        panel.imshow(np.sqrt(table), cmap="Blues", vmin=0, vmax=0.9, aspect="auto")
        for row, place in enumerate(table.argmax(axis=1)):
            chance = table[row, place]
            panel.text(
                place,
                row,
                f"{min(100 * chance, 99):.0f}",
                ha="center",
                va="center",
                fontsize=8,
                color="white" if chance > 0.3 else "black",
            )
        ticks = np.arange(0, len(rows), 1 + (len(rows) > 12))
        panel.set_xticks(ticks, [str(tick + 1) for tick in ticks], fontsize=9)
        panel.set_yticks(range(len(rows)), [_label(row.team) for row in rows], fontsize=9)
        panel.set_xlabel("Final position (likeliest, in percent)")
        panel.tick_params(length=0)
        panel.spines[:].set_visible(False)

    alt = "; ".join(f"{row.team} {row.position_low} to {row.position_high}" for row in rows)
    title = f"{competition.season_name(season)}: where they finish"
    return Picture(title, f"{title}. Each club's 90% range of positions: {alt}.", 1.1 + 0.23 * len(rows), draw, rows)


def odds(
    competition: Competition, season: int, editions: Sequence[tuple[int | None, Sequence[Prospect]]]
) -> list[Picture]:
    """The race for the main prize, round by round: one picture, or none until there are two rounds to join."""
    if len(editions) < 2:
        return []
    zone = wording.headline_zones(editions[-1][1][0].zones)[0]
    after = [(editions[1][0] or 0) - 1 if number is None else number for number, _ in editions]
    chances = [{row.team: row.zones.get(zone, 0.0) for row in rows} for _, rows in editions]
    lines = {team: [each.get(team, np.nan) for each in chances] for team in chances[-1]}
    leaders = sorted(lines, key=lambda team: -(2 * lines[team][-1] + np.nanmax(lines[team])))[:MOST_LINES]

    def draw(panel: "Axes") -> None:
        for team in lines.keys() - leaders:
            panel.plot(after, lines[team], color=NEUTRAL, linewidth=0.7)
        for team, style in zip(leaders, charts.LINE_STYLES, strict=False):
            panel.plot(
                after, lines[team], linestyle=style, linewidth=2, label=f"{_label(team)} {percent(lines[team][-1])}"
            )
        panel.figure.legend(loc="outside lower center", ncols=2, fontsize=9)
        panel.set(xlabel="After round", ylim=(0, None))
        panel.yaxis.set_major_formatter(lambda share, _: f"{share:.0%}")
        panel.locator_params(axis="x", integer=True)

    alt = "; ".join(f"{team} from {percent(lines[team][0])} to {percent(lines[team][-1])}" for team in leaders)
    title = f"{competition.season_name(season)}: {wording.ZONES[zone]} odds"
    return [Picture(title, f"{title} through the season. {alt}.", 4.2, draw, (after, lines))]


def ratings(competition: Competition, season: int, overall: Mapping[str, float]) -> Picture:
    teams, form = (
        sorted(overall, key=overall.__getitem__, reverse=True),
        "+.2f" if competition.sport.three_way else "+.1f",
    )
    values, unit = [overall[team] for team in teams], "Goals" if competition.sport.three_way else "Points"

    def draw(panel: "Axes") -> None:
        bars = panel.barh(range(len(teams)), values, color=[HOME if value > 0 else AWAY for value in values])
        panel.bar_label(bars, [format(value, form) for value in values], padding=3, fontsize=9)
        panel.set_yticks(range(len(teams)), [*map(_label, teams)], fontsize=9)
        panel.set(xlabel=f"{unit} better than an average side", xticks=[], ylim=(len(teams) - 0.5, -0.5))
        panel.margins(x=0.2)
        panel.tick_params(length=0)
        panel.spines[:].set_visible(False)

    title, alt = (
        f"{competition.season_name(season)}: ratings",
        "; ".join(f"{team} {overall[team]:{form}}" for team in teams),
    )
    return Picture(
        title, f"{title}, in {unit.lower()} above average. {alt}.", 0.9 + 0.23 * len(teams), draw, dict(overall)
    )


def calibration(competition: Competition, season: int, entries: Sequence[Marked]) -> Picture:
    bands = calibration_of(competition.sport, entries)
    _, count, said, happened, _ = bands.T

    def draw(panel: "Axes") -> None:
        start = 0.0 if competition.sport.three_way else 0.4
        panel.plot([start, 1], [start, 1], color=NEUTRAL, zorder=0)
        panel.errorbar(
            said,
            said,
            1.645 * np.sqrt(said * (1 - said) / count),
            fmt="none",
            color=NEUTRAL,
            linewidth=7,
            label="What luck allows (90%)",
        )
        panel.plot(said, happened, "o", color=HOME, clip_on=False, label="What happened")
        panel.set(xlabel="What we said", xlim=(start, 1), ylim=(min(start, happened.min()), 1))
        for axis in (panel.xaxis, panel.yaxis):
            axis.set_major_formatter(lambda share, _: f"{share:.0%}")
        panel.figure.legend(loc="outside lower center", ncols=2, fontsize=9)

    alt = "; ".join(
        f"said {percent(s)}, happened {h:.0%} of {n:.0f} times" for n, s, h in zip(count, said, happened, strict=True)
    )
    title = f"{competition.season_name(season)}: did we mean it?"
    return Picture(title, f"Calibration of our tips: {alt}.", 4.4, draw, bands.tolist())


def _label(name: str) -> str:
    return name if len(name) <= LONGEST_LABEL else name[: LONGEST_LABEL - 1] + "…"
