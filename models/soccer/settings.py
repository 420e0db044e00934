"""The soccer filter's settings. benchmarks/tune_soccer.py fits them; docs/models.md says on what.

Variances are of log scoring rates, and drifts are variances per day.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    # Through a season
    strength_drift: float = 1.05e-05
    form_variance: float = 0.0141
    form_days: float = 89.1
    tempo_drift: float = 6.67e-06
    own_edge_variance: float = 0.00212
    home_edge_drift: float = 1.38e-06
    league_tempo_drift: float = 1.13e-05

    # Over a summer
    strength_kept: float = 1.03
    strength_summer: float = 0.016
    form_kept: float = 0.115
    tempo_kept: float = 0.491
    tempo_summer: float = 0.00192
    own_edge_kept: float = 0.794

    # Clubs with no past
    founder_variance: float = 0.2
    newcomer_level: float = -0.357
    newcomer_variance: float = 0.059
    newcomer_tempo_variance: float = 0.00477

    # Earlier matches' odds
    closing_share: float = 0.738  # the rest is from the early prices, which are less about one day's line-ups
    odds_noise: float = 0.0037
    total_odds_noise: float = 0.0053
    mismatch_noise: float = 1.05  # × the squared difference, as a multiple of the noise
    run_in_noise: float = 0.327  # as a multiple, in the last rounds, when some sides have nothing to play for
    goals_nudge: float = 0.0134  # how far the market will have moved on each goal of surprise
    play_nudge: float = 0.00763
    tempo_nudge: float = 0.214  # as a share of those

    # Goals and play, as Poisson counts
    goals_weight: float = 1.62
    play_weight: float = 1.29  # at most, for all statistics together
    shots: float = 0.503  # the statistics' shares of it
    shots_on_target: float = 0.49
    corners: float = 0.48
    shots_inside_box: float = 0.361
    passes_final_third: float = 0.532
    xg: float = 0.796
    play_elasticity: float = 0.536  # a side that scores twice as much has 2 to this power as many shots
    unrest_without_odds: float = 1.26  # true strength moves more than the market's view of it

    # Forecasts
    sharpness: float = 1.01
    mismatch_tempo: float = -0.03  # added to the sum of log rates, × their squared difference
    mismatch_rho: float = 0.05  # added to rho, likewise
    run_in_tempo: float = 0.1
    run_in_rho: float = 0.03
    rho: float = -0.0845
