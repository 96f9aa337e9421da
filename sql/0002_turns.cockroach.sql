-- Row-Level TTL clears the working memory of a user who has stopped coming. It is a background job, so readers still
-- go by `expires_at`.
ALTER TABLE turns SET (ttl_expiration_expression = 'expires_at', ttl_job_cron = '@hourly');
