-- Every row belongs to an owner: a user (private) or a ledger (seen by its members).
CREATE TABLE IF NOT EXISTS owners (
    id UUID PRIMARY KEY,
    counter BIGINT NOT NULL DEFAULT 0,
    retries BIGINT NOT NULL DEFAULT 0
);

CREATE TABLE IF NOT EXISTS ledgers (
    id UUID PRIMARY KEY REFERENCES owners (id),
    name TEXT NOT NULL
);

CREATE TABLE IF NOT EXISTS users (
    id UUID PRIMARY KEY REFERENCES owners (id),
    name TEXT NOT NULL UNIQUE,
    ledger_id UUID NOT NULL REFERENCES ledgers (id),
    current_group_id UUID
);

CREATE TABLE IF NOT EXISTS people (
    owner UUID NOT NULL REFERENCES owners (id),
    id UUID NOT NULL,
    name TEXT NOT NULL,
    merged_into UUID,
    -- What rounding has cost this person so far, in millionths of a minor unit.
    drift BIGINT NOT NULL DEFAULT 0,
    PRIMARY KEY (owner, id)
);

-- Every name that a person answers to, former ones included.
CREATE TABLE IF NOT EXISTS person_names (
    owner UUID NOT NULL,
    name_key TEXT NOT NULL,
    name TEXT NOT NULL,
    person_id UUID NOT NULL,
    PRIMARY KEY (owner, name_key),
    FOREIGN KEY (owner, person_id) REFERENCES people (owner, id)
);

CREATE TABLE IF NOT EXISTS members (
    owner UUID NOT NULL REFERENCES ledgers (id),
    user_id UUID NOT NULL REFERENCES users (id),
    person_id UUID NOT NULL,
    PRIMARY KEY (owner, user_id),
    UNIQUE (owner, person_id),
    FOREIGN KEY (owner, person_id) REFERENCES people (owner, id)
);

CREATE TABLE IF NOT EXISTS ledger_groups (
    owner UUID NOT NULL REFERENCES owners (id),
    id UUID NOT NULL,
    name TEXT NOT NULL,
    name_key TEXT NOT NULL,
    currency TEXT,
    closed_on DATE,
    PRIMARY KEY (owner, id),
    UNIQUE (owner, name_key)
);

CREATE TABLE IF NOT EXISTS group_members (
    owner UUID NOT NULL,
    group_id UUID NOT NULL,
    line INTEGER NOT NULL,
    person_id UUID NOT NULL,
    joined_on DATE,
    left_on DATE,
    PRIMARY KEY (owner, group_id, line),
    FOREIGN KEY (owner, group_id) REFERENCES ledger_groups (owner, id)
);

CREATE TABLE IF NOT EXISTS entries (
    owner UUID NOT NULL REFERENCES owners (id),
    id UUID NOT NULL,
    seq BIGINT NOT NULL,
    kind TEXT NOT NULL CHECK (kind IN ('expense', 'refund', 'payment', 'reversal')),
    -- -1 where money flows back: a refund, or the reversal of anything else.
    sign INTEGER NOT NULL CHECK (sign IN (1, -1)),
    day DATE NOT NULL,
    currency TEXT NOT NULL,
    decimals INTEGER NOT NULL,
    amount_minor BIGINT NOT NULL CHECK (amount_minor > 0),
    category TEXT,
    group_id UUID,
    -- What was handed over, where that was another currency. The two amounts give the rate.
    original_currency TEXT,
    original_minor BIGINT,
    reverses UUID,
    -- A corrected or restored entry names the first of its line, and a refund names that of its expense.
    first_version UUID,
    refund_of UUID,
    -- Set by imports and recurring bills, so that neither posts the same thing twice.
    origin TEXT,
    turn_id UUID NOT NULL,
    undoes_turn UUID,
    recorded_by UUID NOT NULL REFERENCES users (id),
    said_at TIMESTAMPTZ NOT NULL,
    recorded_at TIMESTAMPTZ NOT NULL,
    PRIMARY KEY (owner, id),
    UNIQUE (owner, seq),
    CHECK ((kind = 'reversal') = (reverses IS NOT NULL)),
    FOREIGN KEY (owner, reverses) REFERENCES entries (owner, id)
);
CREATE UNIQUE INDEX IF NOT EXISTS entries_reversed_once ON entries (owner, reverses) WHERE reverses IS NOT NULL;
CREATE UNIQUE INDEX IF NOT EXISTS entries_posted_once ON entries (owner, origin) WHERE origin IS NOT NULL;
CREATE INDEX IF NOT EXISTS entries_by_day ON entries (owner, day, seq);
CREATE INDEX IF NOT EXISTS entries_by_category ON entries (owner, category, seq);
CREATE INDEX IF NOT EXISTS entries_by_turn ON entries (owner, turn_id, seq);
CREATE INDEX IF NOT EXISTS entries_by_line ON entries (owner, first_version, seq) WHERE first_version IS NOT NULL;
CREATE INDEX IF NOT EXISTS entries_by_refund ON entries (owner, refund_of, seq) WHERE refund_of IS NOT NULL;
CREATE INDEX IF NOT EXISTS entries_by_undo ON entries (owner, undoes_turn) WHERE undoes_turn IS NOT NULL;

-- Positive is owed money. In a private entry, person_id is the user's own id.
CREATE TABLE IF NOT EXISTS postings (
    owner UUID NOT NULL,
    entry_id UUID NOT NULL,
    line INTEGER NOT NULL,
    side TEXT NOT NULL CHECK (side IN ('paid', 'share')),
    person_id UUID NOT NULL,
    amount_minor BIGINT NOT NULL,
    PRIMARY KEY (owner, entry_id, line),
    FOREIGN KEY (owner, entry_id) REFERENCES entries (owner, id)
);

-- Free text stands apart, so that it can be erased without touching the money.
CREATE TABLE IF NOT EXISTS entry_words (
    owner UUID NOT NULL,
    entry_id UUID NOT NULL,
    description TEXT NOT NULL,
    -- The description's words, folded and stemmed, with a space on each side.
    search_key TEXT NOT NULL,
    command TEXT,
    PRIMARY KEY (owner, entry_id),
    FOREIGN KEY (owner, entry_id) REFERENCES entries (owner, id)
);

-- What stands between each pair now. Balances are its sums, and `quipu check` compares them with the postings.
CREATE TABLE IF NOT EXISTS debts (
    owner UUID NOT NULL REFERENCES owners (id),
    currency TEXT NOT NULL,
    debtor UUID NOT NULL,
    creditor UUID NOT NULL,
    amount_minor BIGINT NOT NULL CHECK (amount_minor > 0),
    changed_on DATE NOT NULL,
    PRIMARY KEY (owner, currency, debtor, creditor)
);

-- Debt that the entry at `seq` cancelled by closing a circle, or (negative) brought back by reopening one.
CREATE TABLE IF NOT EXISTS cancelled_debts (
    owner UUID NOT NULL,
    seq BIGINT NOT NULL,
    debtor UUID NOT NULL,
    creditor UUID NOT NULL,
    currency TEXT NOT NULL,
    amount_minor BIGINT NOT NULL,
    PRIMARY KEY (owner, seq, debtor, creditor),
    FOREIGN KEY (owner, seq) REFERENCES entries (owner, seq)
);

CREATE TABLE IF NOT EXISTS recurring_bills (
    owner UUID NOT NULL REFERENCES users (id),
    id UUID NOT NULL,
    ledger_id UUID NOT NULL REFERENCES ledgers (id),
    command TEXT NOT NULL,
    times_due INTEGER NOT NULL DEFAULT 0,
    next_due DATE NOT NULL,
    PRIMARY KEY (owner, id)
);

-- Insights and suggestions that have been made, by a digest of their subject, so that each is made once.
CREATE TABLE IF NOT EXISTS offers (
    owner UUID NOT NULL REFERENCES users (id),
    digest TEXT NOT NULL,
    PRIMARY KEY (owner, digest)
);

-- The audit log. It holds ids and kinds, never words, so erasing a memory leaves it whole.
CREATE TABLE IF NOT EXISTS events (
    owner UUID NOT NULL REFERENCES owners (id),
    seq BIGINT NOT NULL,
    kind TEXT NOT NULL,
    subject_id UUID,
    turn_id UUID NOT NULL,
    actor UUID NOT NULL REFERENCES users (id),
    source TEXT NOT NULL,
    recorded_at TIMESTAMPTZ NOT NULL,
    PRIMARY KEY (owner, seq)
);
