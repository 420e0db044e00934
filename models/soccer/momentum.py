"""Does a goal change the scoring rates that follow it? A Poisson regression on every minute of every match.

rate = attack × the opponent's defence × the minute × exp(home, goals for, goals against, red cards)

Strengths are fitted to the same goals, which drags the effects of goals below zero even when there are none. So the
fit is repeated on simulated matches that have the fitted strengths and no such effects, and that bias is taken off.
"""

from dataclasses import dataclass, replace

import numpy as np

from models.model import Floats, Ints
from models.soccer.affirmation import MINUTES

EFFECTS = ("home", "goals_for", "goals_against", "red_cards_for", "red_cards_against")
SIMULATIONS = 4
ITERATIONS = 25


@dataclass(frozen=True)
class Timeline:
    """A side is 2 × its match, plus 1 if it is away. Added time counts as the 45th or the 90th minute."""

    teams: Ints  # [side]: the club-season
    goals: Ints  # [(side, minute from 1), goal]
    red_cards: Ints


@dataclass(frozen=True)
class Estimate:
    logs: Floats  # [effect]: the log of the factor on the scoring rate
    errors: Floats
    side_rates: Floats  # [side], with no effect but that of being at home
    minutes: Floats  # each minute's share of goals


def momentum(timeline: Timeline, seed: int = 0) -> tuple[Floats, Floats]:
    """The log of each effect, corrected for bias, and its standard error."""
    found, random = _fit(timeline), np.random.default_rng(seed)
    scale = timeline.goals.shape[1] / found.side_rates.sum()
    bias = np.zeros(len(EFFECTS))
    for _ in range(SIMULATIONS):
        sides = np.repeat(np.arange(len(timeline.teams)), random.poisson(scale * found.side_rates))
        minutes = 1 + random.choice(MINUTES, len(sides), p=found.minutes)
        bias[1:3] += _fit(replace(timeline, goals=np.stack([sides, minutes]))).logs[1:3] / SIMULATIONS
    return found.logs - bias, found.errors * np.where(bias, np.sqrt(1 + 1 / SIMULATIONS), 1)


def _fit(timeline: Timeline) -> Estimate:
    side, start, end, scored, state = _spells(timeline)
    teams = (timeline.teams[side], timeline.teams[side ^ 1])
    by_minute = np.bincount(timeline.goals[1] - 1, minlength=MINUTES)
    strengths, logs, level = np.ones((2, timeline.teams.max() + 1)), np.zeros(len(EFFECTS)), np.ones(len(side))

    def in_each_minute(weights: Floats) -> Floats:
        changes = np.bincount(start, weights, MINUTES + 1) - np.bincount(end, weights, MINUTES + 1)
        return changes.cumsum()[:MINUTES]

    for _ in range(ITERATIONS):
        at_risk = in_each_minute(level)
        profile = by_minute / at_risk
        elapsed = np.append(0, profile.cumsum())
        exposure = elapsed[end] - elapsed[start]
        # A Newton step on the effects, with the minutes profiled out.
        mean_state = np.array([in_each_minute(level * row) for row in state]) / at_risk
        information = (state * (level * exposure)) @ state.T - (mean_state * by_minute) @ mean_state.T
        covariance = np.linalg.pinv(information, hermitian=True)
        step = covariance @ (state @ scored - mean_state @ by_minute)
        logs += step
        level *= np.exp(step @ state)
        for strength, team in zip(strengths, teams, strict=True):
            factor = np.bincount(team, scored) / np.maximum(np.bincount(team, level * exposure), 1e-12)
            strength *= factor
            level *= factor[team]
        if np.abs(step).max() < 2e-4:
            break
    every = np.arange(len(timeline.teams))
    rates = strengths[0, timeline.teams] * strengths[1, timeline.teams[every ^ 1]] * np.exp(logs[0] * (every % 2 == 0))
    return Estimate(logs, np.sqrt(np.diag(covariance)), rates, by_minute / by_minute.sum())


def _spells(timeline: Timeline) -> tuple[Ints, Ints, Ints, Floats, Floats]:
    """Each side's match, cut after every goal and red card: side, start, end, goals and [effect, spell]."""
    span, sides = MINUTES + 1, np.arange(len(timeline.teams))
    goals, reds = (np.sort(events[0] * span + events[1]) for events in (timeline.goals, timeline.red_cards))
    cuts = np.concatenate([goals, reds])
    side, end = np.divmod(
        np.unique(np.concatenate([cuts, (cuts // span ^ 1) * span + cuts % span, sides * span + MINUTES])), span
    )
    start = np.where(np.roll(side, 1) == side, np.roll(end, 1), 0)

    def count(events: Ints, of: Ints, after: Ints | int, until: Ints) -> Ints:
        return np.searchsorted(events, of * span + until, "right") - np.searchsorted(events, of * span + after, "right")

    so_far = [count(events, of, 0, start) for events in (goals, reds) for of in (side, side ^ 1)]
    return side, start, end, count(goals, side, start, end).astype(float), np.array([side % 2 == 0, *so_far], float)
