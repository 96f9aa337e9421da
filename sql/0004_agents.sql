-- Codes and tokens are kept as SHA-256 digests, which are of no use to someone who reads them.
CREATE TABLE IF NOT EXISTS invitations (
    owner UUID NOT NULL REFERENCES ledgers (id),
    id UUID NOT NULL,
    digest TEXT NOT NULL UNIQUE,
    -- The person whom the joiner becomes.
    person_id UUID NOT NULL,
    invited_by UUID NOT NULL REFERENCES users (id),
    expires_at TIMESTAMPTZ NOT NULL,
    PRIMARY KEY (owner, id)
);
CREATE INDEX IF NOT EXISTS members_by_user ON members (user_id);

-- So that the ledger can still say who recorded what.
CREATE TABLE IF NOT EXISTS former_members (
    owner UUID NOT NULL REFERENCES ledgers (id),
    user_id UUID NOT NULL REFERENCES users (id),
    person_id UUID NOT NULL,
    PRIMARY KEY (owner, user_id)
);

CREATE TABLE IF NOT EXISTS tokens (
    owner UUID NOT NULL REFERENCES users (id),
    client TEXT NOT NULL,
    digest TEXT NOT NULL UNIQUE,
    can_write BOOLEAN NOT NULL,
    created_at TIMESTAMPTZ NOT NULL,
    PRIMARY KEY (owner, client)
);

-- What an agent may not do alone. A request still waiting after `expires_at` has expired.
CREATE TABLE IF NOT EXISTS approvals (
    owner UUID NOT NULL REFERENCES users (id),
    id UUID NOT NULL,
    -- Counts up for each user, and is never given twice: "approve 3" cannot land on a later request.
    number BIGINT NOT NULL,
    kind TEXT NOT NULL CHECK (kind IN ('money', 'forget', 'action')),
    source TEXT NOT NULL,
    request_key TEXT,
    words TEXT NOT NULL,
    reason TEXT NOT NULL,
    -- What approving will do, in Quipu's own words, and as JSON commands for the ledger that it was asked of.
    summary TEXT NOT NULL,
    commands TEXT NOT NULL,
    -- JSON: the entries that the user was shown. If the commands would now post others, they are not carried out.
    effect TEXT NOT NULL,
    ledger_id UUID NOT NULL REFERENCES ledgers (id),
    -- The memory that it asks to erase.
    subject_id UUID,
    -- JSON: the episodes of decisions on similar requests.
    earlier_ids TEXT NOT NULL,
    status TEXT NOT NULL CHECK (status IN ('pending', 'approved', 'edited', 'denied')),
    -- The user's own words: their edit, or why they said no.
    note TEXT NOT NULL DEFAULT '',
    -- The turn that decided it, and the episode that remembers the decision.
    decided_in UUID,
    memory_id UUID,
    requested_at TIMESTAMPTZ NOT NULL,
    expires_at TIMESTAMPTZ NOT NULL,
    decided_at TIMESTAMPTZ,
    PRIMARY KEY (owner, id),
    UNIQUE (owner, number)
);
CREATE INDEX IF NOT EXISTS approvals_waiting ON approvals (owner, status, expires_at);
CREATE UNIQUE INDEX IF NOT EXISTS approvals_asked_once ON approvals (owner, source, request_key)
WHERE request_key IS NOT NULL;

-- An agent's work in progress, as JSON.
CREATE TABLE IF NOT EXISTS checkpoints (
    owner UUID NOT NULL REFERENCES users (id),
    task TEXT NOT NULL,
    version BIGINT NOT NULL,
    state TEXT NOT NULL,
    source TEXT NOT NULL,
    saved_at TIMESTAMPTZ NOT NULL,
    PRIMARY KEY (owner, task, version)
);
