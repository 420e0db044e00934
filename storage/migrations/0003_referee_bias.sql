-- Both are replaced whole for a competition at each refresh.
CREATE TABLE store.team_bias (
    competition VARCHAR NOT NULL, season INTEGER NOT NULL, team VARCHAR NOT NULL, side VARCHAR NOT NULL,
    measure VARCHAR NOT NULL, estimate DOUBLE NOT NULL, low DOUBLE NOT NULL, high DOUBLE NOT NULL,
    stands_out BOOLEAN NOT NULL, matches INTEGER NOT NULL, observed INTEGER NOT NULL, expected DOUBLE NOT NULL,
    opponents DOUBLE NOT NULL, opponents_low DOUBLE NOT NULL, opponents_high DOUBLE NOT NULL,
    opponents_stands_out BOOLEAN NOT NULL, opponents_observed INTEGER NOT NULL, opponents_expected DOUBLE NOT NULL,
    net DOUBLE NOT NULL, net_low DOUBLE NOT NULL, net_high DOUBLE NOT NULL, net_stands_out BOOLEAN NOT NULL
);

CREATE TABLE store.bias_effects (
    competition VARCHAR NOT NULL, season INTEGER NOT NULL, scope VARCHAR NOT NULL, subject VARCHAR NOT NULL,
    effect VARCHAR NOT NULL, measure VARCHAR NOT NULL, estimate DOUBLE NOT NULL, low DOUBLE NOT NULL,
    high DOUBLE NOT NULL, stands_out BOOLEAN NOT NULL, matches INTEGER NOT NULL
);

-- What the last refresh knew, so that the next comes only when there is enough that is new.
CREATE TABLE store.bias_refreshes (
    competition VARCHAR PRIMARY KEY, made_at TIMESTAMPTZ NOT NULL,
    season INTEGER NOT NULL, round INTEGER NOT NULL, figures INTEGER NOT NULL, behind BOOLEAN NOT NULL
);
