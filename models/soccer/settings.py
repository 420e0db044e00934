"""The soccer filter's settings. benchmarks/tune_soccer.py fits them; docs/soccer.md says on what.

Variances are of log scoring rates, and drifts are variances per day.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    # Through a season
    strength_drift: float = 3.21e-05
    form_variance: float = 0.0308
    form_days: float = 121.0
    tempo_drift: float = 1.54e-05
    own_edge_variance: float = 0.00189
    home_edge_drift: float = 3.49e-06
    league_tempo_drift: float = 1.13e-05

    # Over a summer
    strength_kept: float = 1.02
    strength_summer: float = 0.0115
    form_kept: float = 0.0419
    tempo_kept: float = 0.682
    tempo_summer: float = 0.00294
    own_edge_kept: float = 0.737

    # Clubs with no past
    founder_variance: float = 0.2
    newcomer_level: float = -0.426
    newcomer_variance: float = 0.0759
    newcomer_tempo_variance: float = 0.0123

    # Earlier matches' odds
    closing_share: float = 0.762  # the rest is from the early prices, which are less about one day's line-ups
    odds_noise: float = 0.00642
    total_odds_noise: float = 0.00957
    mismatch_noise: float = 1.63  # × the squared difference, as a multiple of the noise
    run_in_noise: float = 0.172  # as a multiple, in the last rounds, when some sides have nothing to play for
    goals_nudge: float = 0.00962  # how far the market will have moved on each goal of surprise
    play_nudge: float = 0.0145
    tempo_nudge: float = 0.196  # as a share of those

    # Goals and play, as Poisson counts
    goals_weight: float = 0.772
    play_weight: float = 0.878  # at most, for all statistics together
    shots: float = 1.12  # the statistics' shares of it
    shots_on_target: float = 0.976
    corners: float = 0.833
    shots_inside_box: float = 1.55
    passes_final_third: float = 0.228
    xg: float = 2.3
    play_elasticity: float = 0.592  # a side that scores twice as much has 2 to this power as many shots
    unrest_without_odds: float = 1.33  # true strength moves more than the market's view of it

    # Forecasts
    sharpness: float = 1.02
    mismatch_tempo: float = -0.0755  # added to the sum of log rates, × their squared difference
    mismatch_rho: float = 0.0592  # added to rho, likewise
    run_in_tempo: float = 0.0222
    run_in_rho: float = 0.0823
    rho: float = -0.111
