from dataclasses import replace

import numpy as np
import pytest

from models import scoring
from models.afl.margin_rating import MarginRating
from models.model import Fixtures, Results, walk
from models.registry import MODELS
from models.soccer.dynamic import DynamicRatings
from models.soccer.spiegelhalter import Spiegelhalter

CLUBS = 8
EVERY_MODEL = [
    pytest.param(sport, make, id=f"{sport}-{name}") for sport in MODELS for name, make in MODELS[sport].items()
]


def history(sport, seed, seasons=3):
    """Club 0 is the strongest and the last club the weakest."""
    random = np.random.default_rng(seed)
    pairs = [(home, away) for home in range(CLUBS) for away in range(CLUBS) if home != away]
    home, away = np.concatenate([random.permutation(pairs) for _ in range(seasons)]).T
    season = np.repeat(np.arange(seasons), len(pairs))
    day = season * 365.0 + np.tile(np.arange(len(pairs)), seasons) * 2
    edge, mean = (away - home + 1) / CLUBS * (0.25 if sport == "afl" else 0.8), 85 if sport == "afl" else 1.3
    scores = random.poisson(mean * np.exp([edge, -edge]))
    favourite = 1 / (1 + np.exp(-2.5 * edge))
    chances = np.column_stack([0.75 * favourite, 0.25 + 0 * edge, 0.75 * (1 - favourite), *[0.5 + 0 * edge] * 3])
    details = {"shots": random.poisson(12 * np.exp([edge, -edge])).T * 1.0, "closing_prices": 0.95 / chances[:, None]}
    return Results(season + 2020, day, home, away, home, day + 0.1, scores.T, details)


def fixture(home, away, season=2023, venue=-1):
    return Fixtures(*(np.array([value]) for value in (season, 1100.0, home, away, venue)))


def walked(make, results):
    return walk(make(CLUBS), results, results, results.day).outcomes


def taught(model, results):
    model.learn(model.prepare(results))
    return model


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("sport", "make"), EVERY_MODEL)
def test_probabilities_are_sound_from_the_very_first_match(sport, make, seed):
    outcomes = walked(make, history(sport, seed))
    assert np.allclose(outcomes.sum(axis=1), 1)
    assert (outcomes > 0).all()
    assert outcomes[:10].max() < 0.9


@pytest.mark.parametrize(("sport", "make"), EVERY_MODEL)
def test_no_forecast_moves_when_its_own_or_a_later_result_statistics_and_odds_change(sport, make):
    results, cut = history(sport, 0), 80
    later = (np.arange(len(results)) >= cut)[:, None]
    details = {
        "shots": results.details["shots"] + later * [20, 0],
        "closing_prices": np.where(
            later[:, None], results.details["closing_prices"][::-1], results.details["closing_prices"]
        ),
    }
    altered = replace(results, scores=results.scores + later * [5, 0], details=details)
    before, after = walked(make, results), walked(make, altered)
    assert np.array_equal(before[: cut + 1], after[: cut + 1])
    assert not np.allclose(before[cut + 1 :], after[cut + 1 :])


@pytest.mark.parametrize(("sport", "make"), EVERY_MODEL)
def test_learning_in_steps_is_learning_at_once(sport, make):
    """So a walk through the past describes the model that the daemon posts."""
    results, model = history(sport, 1), make(CLUBS)
    taught(model, results[:-1])
    assert np.allclose(model.forecast(results[-1:]).outcomes[0], walked(make, results)[-1])


@pytest.mark.parametrize(("sport", "make"), EVERY_MODEL)
def test_the_strong_are_told_from_the_weak(sport, make):
    model = make(CLUBS)
    taught(model, history(sport, 2))
    assert np.corrcoef(model.ratings(2022, np.arange(CLUBS))["overall"], np.arange(CLUBS))[0, 1] < -0.8
    assert model.forecast(fixture(CLUBS - 1, 0, season=2022)).mean_margin[0] < 0


def test_spiegelhalter_is_the_plain_formula_from_mid_season():
    results, model = history("soccer", 3, seasons=2), Spiegelhalter(CLUBS)
    model.learn(results)
    r = results[56:]
    home_mean, away_mean = r.scores[:, 0].mean(), r.scores[:, 1].mean()
    attack = 0.67 * r.scores[:, 0][r.home == 2].mean() + 0.33 * r.scores[:, 1][r.away == 2].mean()
    weakness = 0.67 * r.scores[:, 0][r.away == 5].mean() + 0.33 * r.scores[:, 1][r.home == 5].mean()
    expected = home_mean * attack * weakness / (0.67 * home_mean + 0.33 * away_mean) ** 2
    grid = model.forecast(fixture(2, 5, season=2021)).p_score[0]
    assert grid.sum(axis=1) @ np.arange(len(grid)) == pytest.approx(expected)


@pytest.mark.parametrize("make", [Spiegelhalter, DynamicRatings])
def test_a_promoted_club_starts_below_average(make):
    model = taught(make(CLUBS + 1), history("soccer", 4))
    assert model.ratings(2023, np.arange(CLUBS + 1))["overall"][CLUBS] < -0.3


def test_the_margin_rating_favours_the_side_that_knows_the_ground():
    model = MarginRating(CLUBS)
    model.learn(history("afl", 5))
    own, neutral, theirs = (model.forecast(fixture(3, 4, venue=venue)).mean_margin[0] for venue in (3, -1, 4))
    assert own > neutral > theirs


def test_the_score_is_the_likeliest_within_the_result():
    grid = np.array([[[0.1, 0.1], [0.2, 0.6]]])
    assert [part[0] for part in scoring.likeliest_scores(grid, np.array([scoring.HOME]))] == [1, 0, 0.2]


def test_two_way_marks():
    outcomes, margins = np.array([[0.74, 0.02, 0.24]] * 3), np.array([10, -3, 0])
    pick, confidence = scoring.picks(outcomes, three_way=False)
    assert confidence == pytest.approx(0.75)
    assert scoring.correct(pick, margins, three_way=False).tolist() == [True, False, True]
    assert scoring.bits(outcomes, margins, three_way=False) == pytest.approx([0.58496, -1, -0.20752], abs=1e-5)
    assert scoring.chance_right(outcomes, pick, three_way=False) == pytest.approx(0.76)


def test_three_way_marks():
    outcomes, margins = np.array([[1 / 3, 1 / 2, 1 / 6]] * 3), np.array([1, 0, -2])
    pick, _ = scoring.picks(outcomes, three_way=True)
    assert scoring.correct(pick, margins, three_way=True).tolist() == [False, True, False]
    assert scoring.bits(outcomes, margins, three_way=True) == pytest.approx([0, 0.58496, -1], abs=1e-5)
    assert scoring.rps(outcomes, margins) == pytest.approx([17 / 72, 5 / 72, 29 / 72])
