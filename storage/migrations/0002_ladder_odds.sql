CREATE TABLE store.ladder_odds (
    competition VARCHAR NOT NULL, season INTEGER NOT NULL, round INTEGER, model VARCHAR NOT NULL,
    made_at TIMESTAMPTZ NOT NULL, simulations INTEGER NOT NULL, team VARCHAR NOT NULL,
    played INTEGER NOT NULL, points INTEGER NOT NULL,
    mean_points DOUBLE NOT NULL, points_low INTEGER NOT NULL, points_high INTEGER NOT NULL,
    mean_position DOUBLE NOT NULL, position_low INTEGER NOT NULL, position_high INTEGER NOT NULL,
    positions DOUBLE[] NOT NULL,
    p_title DOUBLE, p_minor_premiership DOUBLE, p_top_four DOUBLE, p_top_six DOUBLE, p_finals DOUBLE,
    p_grand_final DOUBLE, p_premiership DOUBLE, p_promotion DOUBLE, p_promotion_playoff DOUBLE,
    p_relegation_playoff DOUBLE, p_relegation DOUBLE
);
