-- Primary keys only: in DuckDB, foreign keys and secondary indexes block updates and migrations.

CREATE TABLE store.spellings (
    clubs VARCHAR, spelling VARCHAR, club VARCHAR NOT NULL,
    PRIMARY KEY (clubs, spelling)
);

-- What each source last said. `matches` is derived from these.
CREATE TABLE store.reports (
    match_id INTEGER, source VARCHAR, key VARCHAR, stale BOOLEAN NOT NULL,
    kickoff TIMESTAMPTZ NOT NULL, time_known BOOLEAN NOT NULL, round INTEGER, round_name VARCHAR,
    home VARCHAR, away VARCHAR, venue VARCHAR, status VARCHAR NOT NULL,
    home_score INTEGER, away_score INTEGER, attendance INTEGER,
    PRIMARY KEY (match_id, source)
);

CREATE TABLE store.matches (
    match_id INTEGER PRIMARY KEY, competition VARCHAR NOT NULL, season INTEGER NOT NULL,
    round INTEGER NOT NULL, round_name VARCHAR NOT NULL,
    kickoff TIMESTAMPTZ NOT NULL, time_known BOOLEAN NOT NULL, ends TIMESTAMPTZ NOT NULL,
    home VARCHAR, away VARCHAR, venue VARCHAR, status VARCHAR NOT NULL,
    home_score INTEGER, away_score INTEGER, attendance INTEGER
);

-- The highest ids given out, so that a withdrawn match's id is never used again.
CREATE TABLE store.match_ids (match_id INTEGER NOT NULL);

-- Details are replaced whole for one match and source, so they need no key.
CREATE TABLE store.team_stats (
    match_id INTEGER NOT NULL, source VARCHAR NOT NULL, team VARCHAR NOT NULL, stat VARCHAR NOT NULL,
    value DOUBLE NOT NULL
);

CREATE TABLE store.player_stats (
    match_id INTEGER NOT NULL, source VARCHAR NOT NULL, team VARCHAR NOT NULL,
    player_id VARCHAR NOT NULL, player VARCHAR NOT NULL, jumper INTEGER, sub VARCHAR,
    kicks INTEGER, marks INTEGER, handballs INTEGER, disposals INTEGER, goals INTEGER, behinds INTEGER,
    hit_outs INTEGER, tackles INTEGER, rebound_50s INTEGER, inside_50s INTEGER, clearances INTEGER, clangers INTEGER,
    frees_for INTEGER, frees_against INTEGER, brownlow_votes INTEGER, contested_possessions INTEGER,
    uncontested_possessions INTEGER, contested_marks INTEGER, marks_inside_50 INTEGER, one_percenters INTEGER,
    bounces INTEGER, goal_assists INTEGER, time_on_ground_pct INTEGER, supercoach INTEGER, metres_gained INTEGER,
    effective_disposals INTEGER, centre_clearances INTEGER, score_involvements INTEGER, turnovers INTEGER,
    intercepts INTEGER, tackles_inside_50 INTEGER
);

CREATE TABLE store.named_sides (
    match_id INTEGER NOT NULL, source VARCHAR NOT NULL, team VARCHAR NOT NULL, player_id VARCHAR NOT NULL,
    player VARCHAR NOT NULL, place DOUBLE NOT NULL, named_at TIMESTAMPTZ
);

CREATE TABLE store.weather (
    match_id INTEGER NOT NULL, source VARCHAR NOT NULL, conditions VARCHAR NOT NULL,
    rain_mm_per_hour DOUBLE NOT NULL, wind_kmh DOUBLE NOT NULL, temperature_c DOUBLE
);

CREATE TABLE store.rival_tips (
    match_id INTEGER NOT NULL, source VARCHAR NOT NULL, tipster VARCHAR NOT NULL, p_home DOUBLE NOT NULL, margin DOUBLE
);

CREATE TABLE store.player_form (
    competition VARCHAR NOT NULL, season INTEGER NOT NULL, round INTEGER NOT NULL, rank INTEGER NOT NULL,
    player_id VARCHAR NOT NULL, player VARCHAR NOT NULL, team VARCHAR NOT NULL, games INTEGER NOT NULL,
    overall DOUBLE NOT NULL, scoring DOUBLE, offence DOUBLE, link DOUBLE, defence DOUBLE, inside DOUBLE, errors DOUBLE,
    reach DOUBLE
);

CREATE TABLE store.officials (
    match_id INTEGER NOT NULL, source VARCHAR NOT NULL, role VARCHAR NOT NULL, name VARCHAR NOT NULL
);

CREATE TABLE store.odds (
    match_id INTEGER NOT NULL, source VARCHAR NOT NULL, bookmaker VARCHAR NOT NULL, closing BOOLEAN NOT NULL,
    home DOUBLE, draw DOUBLE, away DOUBLE, over DOUBLE, under DOUBLE, line DOUBLE
);

CREATE TABLE store.events (
    event_id BIGINT NOT NULL, happened_at TIMESTAMPTZ NOT NULL, kind VARCHAR NOT NULL,
    competition VARCHAR NOT NULL, season INTEGER NOT NULL, round INTEGER NOT NULL, match_id INTEGER
);

CREATE TABLE store.cursors (
    job VARCHAR, competition VARCHAR, event_id BIGINT NOT NULL,
    PRIMARY KEY (job, competition)
);

-- Append-only. A tip names its teams so that it can never be read against a fixture that has changed under it.
CREATE TABLE store.tips (
    tip_id BIGINT NOT NULL, match_id INTEGER NOT NULL, model VARCHAR NOT NULL, made_at TIMESTAMPTZ NOT NULL,
    home VARCHAR NOT NULL, away VARCHAR NOT NULL,
    p_home DOUBLE NOT NULL, p_draw DOUBLE NOT NULL, p_away DOUBLE NOT NULL, margin DOUBLE NOT NULL,
    pick VARCHAR NOT NULL, confidence DOUBLE NOT NULL, score VARCHAR, p_score DOUBLE,
    total DOUBLE, from_ratings DOUBLE, from_ground DOUBLE, from_players DOUBLE, grid DOUBLE[][]
);

CREATE TABLE store.marks (
    match_id INTEGER NOT NULL, model VARCHAR NOT NULL,
    correct BOOLEAN NOT NULL, error DOUBLE NOT NULL, bits DOUBLE NOT NULL, rps DOUBLE NOT NULL
);

CREATE TABLE store.ratings (
    competition VARCHAR NOT NULL, season INTEGER NOT NULL, round INTEGER NOT NULL, model VARCHAR NOT NULL,
    made_at TIMESTAMPTZ NOT NULL, team VARCHAR NOT NULL, overall DOUBLE NOT NULL,
    attack DOUBLE, defence DOUBLE, uncertainty DOUBLE, home DOUBLE, away DOUBLE, full_season DOUBLE
);

CREATE TABLE store.posts (
    post_id INTEGER PRIMARY KEY, competition VARCHAR NOT NULL, season INTEGER NOT NULL, round INTEGER NOT NULL,
    kind VARCHAR NOT NULL, text VARCHAR NOT NULL, made_at TIMESTAMPTZ NOT NULL, expires_at TIMESTAMPTZ NOT NULL,
    images VARCHAR[][] NOT NULL
);

-- What each post said of each match, so that nothing is said twice when rounds are rearranged.
CREATE TABLE store.mentions (
    post_id INTEGER NOT NULL, match_id INTEGER NOT NULL, kickoff TIMESTAMPTZ NOT NULL,
    home VARCHAR NOT NULL, away VARCHAR NOT NULL, winner VARCHAR
);

CREATE TABLE store.deliveries (
    post_id INTEGER, channel VARCHAR, status VARCHAR NOT NULL, parts VARCHAR[] NOT NULL, sent_ids VARCHAR[] NOT NULL,
    unclear BOOLEAN NOT NULL, error VARCHAR, text VARCHAR NOT NULL, tipped INTEGER[] NOT NULL,
    images VARCHAR[][] NOT NULL,
    PRIMARY KEY (post_id, channel)
);

CREATE TABLE store.spending (channel VARCHAR NOT NULL, spent_at TIMESTAMPTZ NOT NULL, dollars DOUBLE NOT NULL);

CREATE TABLE store.pages (
    competition VARCHAR, url VARCHAR, source VARCHAR NOT NULL, tried_at TIMESTAMPTZ, read_at TIMESTAMPTZ,
    misses INTEGER NOT NULL, error VARCHAR, digest VARCHAR, recipe VARCHAR, held VARCHAR[] NOT NULL,
    PRIMARY KEY (competition, url)
);

-- One row for each source and channel.
CREATE TABLE store.health (
    name VARCHAR PRIMARY KEY, succeeded_at TIMESTAMPTZ, failures INTEGER NOT NULL, error VARCHAR,
    paused_until TIMESTAMPTZ
);
