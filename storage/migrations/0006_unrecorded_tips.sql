-- Tips that are not part of the record, kept only so that `tips` is quick. `basis` is what they were worked out from.
CREATE TABLE store.unrecorded_tips (
    competition VARCHAR NOT NULL, basis VARCHAR NOT NULL,
    match_id INTEGER NOT NULL, model VARCHAR NOT NULL, made_at TIMESTAMPTZ NOT NULL,
    home VARCHAR NOT NULL, away VARCHAR NOT NULL,
    p_home DOUBLE NOT NULL, p_draw DOUBLE NOT NULL, p_away DOUBLE NOT NULL, margin DOUBLE NOT NULL,
    pick VARCHAR NOT NULL, confidence DOUBLE NOT NULL, score VARCHAR, p_score DOUBLE,
    total DOUBLE, from_ratings DOUBLE, from_ground DOUBLE, from_players DOUBLE, grid DOUBLE[][]
);
