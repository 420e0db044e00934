"""The soccer filter's settings. benchmarks/tune_soccer.py fits them; docs/models.md says on what.

Variances are of log scoring rates, and drifts are variances per day.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    # Through a season
    strength_drift: float = 3e-5
    form_variance: float = 0.005
    form_days: float = 110.0
    tempo_drift: float = 2e-5
    own_edge_variance: float = 0.001
    home_edge_drift: float = 5e-6
    league_tempo_drift: float = 2e-5

    # Over a summer
    strength_kept: float = 0.88
    strength_summer: float = 0.013
    form_kept: float = 0.3
    tempo_kept: float = 0.8
    tempo_summer: float = 0.003
    own_edge_kept: float = 0.9

    # Clubs with no past
    founder_variance: float = 0.2
    newcomer_level: float = -0.4
    newcomer_variance: float = 0.05
    newcomer_tempo_variance: float = 0.01

    # Earlier matches' odds
    closing_share: float = 0.7  # the rest is from the early prices, which are less about one day's line-ups
    odds_noise: float = 0.003
    total_odds_noise: float = 0.0018
    mismatch_noise: float = 0.3  # × the squared difference, as a multiple of the noise
    run_in_noise: float = 2.0  # as a multiple, in the last rounds, when some sides have nothing to play for
    goals_nudge: float = 0.011  # how far the market will have moved on each goal of surprise
    play_nudge: float = 0.02
    tempo_nudge: float = 0.5  # as a share of those

    # Goals and play, as Poisson counts
    goals_weight: float = 0.8
    play_weight: float = 1.2  # at most, for all statistics together
    shots: float = 1.0  # the statistics' shares of it
    shots_on_target: float = 0.6
    corners: float = 0.4
    shots_inside_box: float = 0.6
    passes_final_third: float = 0.3
    xg: float = 1.0
    play_elasticity: float = 0.8  # a side that scores twice as much has 2 to this power as many shots
    unrest_without_odds: float = 2.0  # true strength moves more than the market's view of it

    # Forecasts
    sharpness: float = 1.0
    rho: float = -0.08
