-- Working memory. A turn expires by `recorded_at`, which a caller cannot choose.
CREATE TABLE IF NOT EXISTS turns (
    owner UUID NOT NULL REFERENCES users (id),
    id UUID NOT NULL,
    seq BIGINT NOT NULL,
    channel TEXT NOT NULL,
    words TEXT NOT NULL,
    reply TEXT NOT NULL,
    status TEXT NOT NULL CHECK (status IN ('done', 'asked', 'declined')),
    -- JSON: the commands carried out; the question left open, if any; the entries posted and the balances after.
    commands TEXT NOT NULL,
    question TEXT,
    entry_ids TEXT NOT NULL,
    balances TEXT NOT NULL,
    said_at TIMESTAMPTZ NOT NULL,
    recorded_at TIMESTAMPTZ NOT NULL,
    expires_at TIMESTAMPTZ NOT NULL,
    PRIMARY KEY (owner, id),
    UNIQUE (owner, seq)
);
CREATE INDEX IF NOT EXISTS turns_by_channel ON turns (owner, channel, seq);
CREATE INDEX IF NOT EXISTS turns_by_expiry ON turns (owner, expires_at);

-- The memories injected into a turn. `used` marks those that it wrote, or that its reply rests on.
CREATE TABLE IF NOT EXISTS turn_memories (
    owner UUID NOT NULL,
    turn_id UUID NOT NULL,
    memory_id UUID NOT NULL,
    score DOUBLE PRECISION,
    used BOOLEAN NOT NULL,
    PRIMARY KEY (owner, turn_id, memory_id),
    FOREIGN KEY (owner, turn_id) REFERENCES turns (owner, id) ON DELETE CASCADE
);
CREATE INDEX IF NOT EXISTS turn_memories_by_memory ON turn_memories (owner, memory_id);

-- Idempotency keys outlive their turns.
CREATE TABLE IF NOT EXISTS turn_keys (
    owner UUID NOT NULL REFERENCES users (id),
    turn_key TEXT NOT NULL,
    turn_id UUID NOT NULL,
    status TEXT NOT NULL,
    PRIMARY KEY (owner, turn_key)
);
