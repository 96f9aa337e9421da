CREATE EXTENSION IF NOT EXISTS vector;

CREATE TABLE memory_vectors (
    owner UUID NOT NULL,
    kind TEXT NOT NULL,
    place BIGINT NOT NULL,
    embedder TEXT NOT NULL,
    vector VECTOR(512) NOT NULL,
    PRIMARY KEY (owner, kind, place)
);
-- A vector is just large enough to be moved out of its row, which would slow an exact scan.
ALTER TABLE memory_vectors ALTER COLUMN vector SET STORAGE PLAIN;
-- HNSW cannot lead with the owner. So each shelf's first rows are scanned exactly and kept out of it, and a small user
-- neither pays for strangers' rows nor crowds theirs. The number is FEW_ROWS in store/search.py.
CREATE INDEX memory_vectors_nearest ON memory_vectors USING hnsw (vector vector_cosine_ops) WHERE place > 2000;

ALTER TABLE memories ADD CONSTRAINT memories_need_vectors
FOREIGN KEY (owner, kind, place) REFERENCES memory_vectors (owner, kind, place);

-- Derived from `memories.terms`. The owner leads, so neither a search nor its word statistics involve anyone else.
CREATE TABLE memory_terms (
    owner UUID NOT NULL,
    kind TEXT NOT NULL,
    term TEXT NOT NULL,
    place BIGINT NOT NULL,
    -- How much of the memory the term makes up, as BM25 counts it, in thousandths.
    weight INTEGER NOT NULL,
    PRIMARY KEY (owner, kind, term, place)
);
