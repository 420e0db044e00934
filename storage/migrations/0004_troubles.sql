-- What is in trouble now, and when the operator was last told.
CREATE TABLE store.troubles (subject VARCHAR PRIMARY KEY, since TIMESTAMPTZ NOT NULL, told_at TIMESTAMPTZ);
