-- People whose name a user has only said aloud, so that its spelling is a recogniser's guess.
CREATE TABLE IF NOT EXISTS heard_people (
    owner UUID NOT NULL REFERENCES users (id),
    person_id UUID NOT NULL,
    PRIMARY KEY (owner, person_id)
);
