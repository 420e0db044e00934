"""The soccer filter's settings. benchmarks/tune_soccer.py fits them; docs/models.md says on what.

Variances are of log scoring rates, and drifts are variances per day.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    # Through a season
    strength_drift: float = 2.62e-05
    form_variance: float = 0.0248
    form_days: float = 123.0
    tempo_drift: float = 9.96e-06
    own_edge_variance: float = 0.00163
    home_edge_drift: float = 2.7e-06
    league_tempo_drift: float = 1.18e-05

    # Over a summer
    strength_kept: float = 1.02
    strength_summer: float = 0.0112
    form_kept: float = 0.056
    tempo_kept: float = 0.729
    tempo_summer: float = 0.00226
    own_edge_kept: float = 0.766

    # Clubs with no past
    founder_variance: float = 0.2
    newcomer_level: float = -0.421
    newcomer_variance: float = 0.0637
    newcomer_tempo_variance: float = 0.00792

    # Earlier matches' odds
    closing_share: float = 0.761  # the rest is from the early prices, which are less about one day's line-ups
    odds_noise: float = 0.00514
    total_odds_noise: float = 0.00776
    mismatch_noise: float = 1.66  # × the squared difference, as a multiple of the noise
    run_in_noise: float = 0.216  # as a multiple, in the last rounds, when some sides have nothing to play for
    goals_nudge: float = 0.00966  # how far the market will have moved on each goal of surprise
    play_nudge: float = 0.0121
    tempo_nudge: float = 0.215  # as a share of those

    # Goals and play, as Poisson counts
    goals_weight: float = 0.922
    play_weight: float = 1.15  # at most, for all statistics together
    shots: float = 0.775  # the statistics' shares of it
    shots_on_target: float = 0.662
    corners: float = 0.572
    shots_inside_box: float = 0.858
    passes_final_third: float = 0.249
    xg: float = 1.53
    play_elasticity: float = 0.59  # a side that scores twice as much has 2 to this power as many shots
    unrest_without_odds: float = 1.36  # true strength moves more than the market's view of it

    # Forecasts
    sharpness: float = 1.02
    mismatch_tempo: float = -0.0705  # added to the sum of log rates, × their squared difference
    mismatch_rho: float = 0.0578  # added to rho, likewise
    run_in_tempo: float = 0.0275
    run_in_rho: float = 0.0774
    rho: float = -0.111
