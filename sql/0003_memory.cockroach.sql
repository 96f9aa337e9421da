SET CLUSTER SETTING feature.vector_index.enabled = true;

-- A search must fix every column ahead of the vector, and may filter on nothing else, or it loses the index.
-- The index is Euclidean, the only kind that 25.2 has. On unit vectors that ranks as the cosine does.
CREATE TABLE IF NOT EXISTS memory_vectors (
    owner UUID NOT NULL,
    kind TEXT NOT NULL,
    place BIGINT NOT NULL,
    embedder TEXT NOT NULL,
    vector VECTOR(512) NOT NULL,
    PRIMARY KEY (owner, kind, place),
    VECTOR INDEX memory_vectors_nearest (owner, kind, embedder, vector)
);

ALTER TABLE memories ADD CONSTRAINT IF NOT EXISTS memories_need_vectors
FOREIGN KEY (owner, kind, place) REFERENCES memory_vectors (owner, kind, place);

-- Derived from `memories.terms`. The owner leads, so neither a search nor its word statistics involve anyone else.
CREATE TABLE IF NOT EXISTS memory_terms (
    owner UUID NOT NULL,
    kind TEXT NOT NULL,
    term TEXT NOT NULL,
    place BIGINT NOT NULL,
    -- How much of the memory the term makes up, as BM25 counts it, in thousandths.
    weight INTEGER NOT NULL,
    PRIMARY KEY (owner, kind, term, place)
);
