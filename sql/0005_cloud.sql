-- What each user has used of paid services, by their own calendar day.
CREATE TABLE IF NOT EXISTS cloud_usage (
    owner UUID NOT NULL REFERENCES users (id),
    day DATE NOT NULL,
    input_tokens BIGINT NOT NULL,
    output_tokens BIGINT NOT NULL,
    call_ms BIGINT NOT NULL,
    PRIMARY KEY (owner, day)
);
