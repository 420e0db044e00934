ALTER TABLE store.deliveries ADD COLUMN settled_at TIMESTAMPTZ;
ALTER TABLE store.ladder_odds ADD COLUMN deducted INTEGER DEFAULT 0;
