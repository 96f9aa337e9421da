-- Episodes, facts and rules. Each row's vector is in `memory_vectors`, whose column type differs by engine.
CREATE TABLE IF NOT EXISTS memories (
    owner UUID NOT NULL REFERENCES owners (id),
    id UUID NOT NULL,
    kind TEXT NOT NULL CHECK (kind IN ('episodic', 'semantic', 'procedural')),
    -- Counts up within an owner and a kind, so that an episode's neighbours are one place away.
    place BIGINT NOT NULL,
    seq BIGINT NOT NULL,
    topic TEXT NOT NULL,
    text TEXT NOT NULL,
    -- The stems and cues that keyword search finds it by, separated by spaces.
    terms TEXT NOT NULL,
    -- JSON: a rule's action, the people that a label stands for, or what a habit was worked out to be.
    detail TEXT,
    -- Of an imported line, so that importing it again adds nothing.
    digest TEXT,
    state TEXT NOT NULL CHECK (state IN ('current', 'replaced', 'retired')),
    replaced_by UUID,
    confidence DOUBLE PRECISION NOT NULL CHECK (confidence >= 0 AND confidence <= 1),
    pinned BOOLEAN NOT NULL,
    archived BOOLEAN NOT NULL,
    -- Who "I" is in the text, and whether they said it themselves ('user') or a file or an agent did.
    teller UUID NOT NULL REFERENCES users (id),
    source TEXT NOT NULL,
    ref TEXT,
    entry_id UUID,
    surprise DOUBLE PRECISION,
    uses INTEGER NOT NULL,
    -- Whole days since 1970, so that heat is plain arithmetic on every engine.
    used_day INTEGER NOT NULL,
    -- When it was true, when Quipu was told, and when the row was written.
    valid_from TIMESTAMPTZ NOT NULL,
    valid_to TIMESTAMPTZ,
    learned_at TIMESTAMPTZ NOT NULL,
    recorded_at TIMESTAMPTZ NOT NULL,
    PRIMARY KEY (owner, id),
    UNIQUE (owner, kind, place)
);
CREATE INDEX IF NOT EXISTS memories_by_digest ON memories (owner, digest) WHERE digest IS NOT NULL;
CREATE INDEX IF NOT EXISTS memories_by_topic ON memories (owner, topic, state, seq);
CREATE INDEX IF NOT EXISTS memories_in_order ON memories (owner, kind, seq);
CREATE INDEX IF NOT EXISTS memories_by_time ON memories (owner, kind, learned_at);
CREATE INDEX IF NOT EXISTS memories_by_entry ON memories (owner, entry_id) WHERE entry_id IS NOT NULL;
CREATE INDEX IF NOT EXISTS memories_by_successor ON memories (owner, replaced_by) WHERE replaced_by IS NOT NULL;

-- Each telling of a fact or rule. The quote is a copy, so it outlives its turn.
CREATE TABLE IF NOT EXISTS memory_sources (
    owner UUID NOT NULL,
    memory_id UUID NOT NULL,
    line INTEGER NOT NULL,
    source TEXT NOT NULL,
    teller UUID NOT NULL REFERENCES users (id),
    quote TEXT NOT NULL,
    ref TEXT,
    -- The turn or the episode that it came from. Neither need exist any longer.
    origin_id UUID,
    confidence DOUBLE PRECISION NOT NULL,
    said_at TIMESTAMPTZ NOT NULL,
    PRIMARY KEY (owner, memory_id, line),
    FOREIGN KEY (owner, memory_id) REFERENCES memories (owner, id) ON DELETE CASCADE
);
CREATE INDEX IF NOT EXISTS memory_sources_by_origin ON memory_sources (owner, origin_id);

-- Two facts from different sources that cannot both be true. It is the household's only if both facts are.
CREATE TABLE IF NOT EXISTS memory_conflicts (
    owner UUID NOT NULL REFERENCES owners (id),
    id UUID NOT NULL,
    older_id UUID NOT NULL,
    newer_id UUID NOT NULL,
    opened_at TIMESTAMPTZ NOT NULL,
    resolved_at TIMESTAMPTZ,
    PRIMARY KEY (owner, id)
);

-- How far a user's consolidation has read in one stream: turns, entries, or one owner's episodes.
CREATE TABLE IF NOT EXISTS memory_checkpoints (
    owner UUID NOT NULL REFERENCES users (id),
    stream TEXT NOT NULL,
    seq BIGINT NOT NULL,
    -- JSON: what a language model has proposed and been paid for, until it is written.
    proposals TEXT,
    PRIMARY KEY (owner, stream)
);
