"""Fit the soccer filter's settings, and print them. It takes about ten minutes.

    python benchmarks/tune_soccer.py HOME

The home must hold the five top divisions from 2007–08 to 2014–15; nothing later is read. The target for each match is
its own de-margined odds, which say far more than its one result. The filter never sees them before its forecast. It is
fitted with earlier matches' odds and without any, together.
"""

import sys
from dataclasses import asdict, replace
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
from scipy.optimize import least_squares

from bot.competitions import competition
from bot.config import Config
from bot.forecasting import SECONDS_A_DAY, Forecaster
from models import market
from models.model import walk
from models.soccer.dynamic import DynamicRatings
from models.soccer.settings import Settings
from storage.history import PRICE_SETS
from storage.public import open_public

LEAGUES = ("epl", "bundesliga", "laliga", "seriea", "ligue1")
WARM_UP, FIRST, LAST = 2007, 2009, 2014
FIXED = ("founder_variance",)  # it matters only in the warm-up
RESTRAINT = 0.1  # a weak pull towards the starting values, for settings that the data hardly bear on
WEIGHT_WITHOUT_ODDS = 0.6


def trial(forecaster: Forecaster, without: tuple[str, ...]):
    """A function from settings to one league's errors."""
    results = forecaster.results(name for name in DynamicRatings.needs if name not in without)
    prices = forecaster.results(PRICE_SETS).details
    early, closing = (market.consensus(prices[name][..., market.RESULT]) for name in PRICE_SETS)
    target = np.where(np.isnan(closing), early, closing)
    rows = np.flatnonzero((results.season >= FIRST) & (results.season <= LAST) & ~np.isnan(target[:, 0]))
    listed = [forecaster.played[row] for row in rows]
    as_of = np.array([forecaster.moment(match, datetime.now(UTC)).timestamp() / SECONDS_A_DAY for match in listed])
    fixtures, past = (
        forecaster.fixtures(listed),
        results[np.flatnonzero((results.season >= WARM_UP) & (results.season <= LAST))],
    )

    def errors(settings: Settings):
        outcomes = walk(DynamicRatings(len(forecaster.clubs), settings), past, fixtures, as_of).outcomes
        return (outcomes - target[rows])[:, [0, 2]].ravel() * (WEIGHT_WITHOUT_ODDS if without else 1)

    return errors


def main(home: str) -> None:
    with open_public(Path(home) / "tipsheet.duckdb") as db:
        forecasters = [Forecaster(db, competition(Config(), key)) for key in LEAGUES]
        trials = [trial(forecaster, without) for forecaster in forecasters for without in ((), PRICE_SETS)]
    start = {name: value for name, value in asdict(Settings()).items() if name not in FIXED}

    def settings_at(steps) -> Settings:
        return replace(Settings(), **dict(zip(start, np.exp(steps) * [*start.values()], strict=True)))

    def residuals(steps):
        return np.concatenate([*(errors(settings_at(steps)) for errors in trials), RESTRAINT * steps])

    def show(intermediate_result) -> None:
        fitted = {name: float(f"{value:.3g}") for name, value in asdict(settings_at(intermediate_result.x)).items()}
        print(f"cost {intermediate_result.cost:.4f}: {fitted}", flush=True)

    least_squares(residuals, np.zeros(len(start)), x_scale=1.0, ftol=1e-3, max_nfev=8, callback=show)


if __name__ == "__main__":
    main(*sys.argv[1:])
