CREATE TABLE memory_vectors (
    owner UUID NOT NULL,
    kind TEXT NOT NULL,
    place BIGINT NOT NULL,
    embedder TEXT NOT NULL,
    -- 512 little-endian 32-bit floats.
    vector BLOB NOT NULL CHECK (length(vector) = 2048),
    PRIMARY KEY (owner, kind, place)
);

CREATE TRIGGER memories_need_vectors BEFORE INSERT ON memories
WHEN NOT EXISTS (SELECT 1 FROM memory_vectors WHERE owner = NEW.owner AND kind = NEW.kind AND place = NEW.place)
BEGIN SELECT RAISE(ABORT, 'a memory needs its vector'); END;
CREATE TRIGGER memories_stay_with_vectors BEFORE UPDATE OF owner, kind, place ON memories
WHEN NOT EXISTS (SELECT 1 FROM memory_vectors WHERE owner = NEW.owner AND kind = NEW.kind AND place = NEW.place)
BEGIN SELECT RAISE(ABORT, 'a memory needs its vector'); END;
CREATE TRIGGER memories_keep_vectors BEFORE DELETE ON memory_vectors
WHEN EXISTS (SELECT 1 FROM memories WHERE owner = OLD.owner AND kind = OLD.kind AND place = OLD.place)
BEGIN SELECT RAISE(ABORT, 'a memory needs its vector'); END;

-- Derived from `memories.terms`. The owner leads, so neither a search nor its word statistics involve anyone else.
CREATE TABLE memory_terms (
    owner UUID NOT NULL,
    kind TEXT NOT NULL,
    term TEXT NOT NULL,
    place BIGINT NOT NULL,
    -- How much of the memory the term makes up, as BM25 counts it, in thousandths.
    weight INTEGER NOT NULL,
    PRIMARY KEY (owner, kind, term, place)
) WITHOUT ROWID;

-- Derived from `memory_vectors`: the sign of each dimension, which shortlists a large shelf for exact scoring.
CREATE TABLE memory_signs (
    owner UUID NOT NULL,
    kind TEXT NOT NULL,
    embedder TEXT NOT NULL,
    block INTEGER NOT NULL,
    signs BLOB NOT NULL,
    PRIMARY KEY (owner, kind, embedder, block)
);
