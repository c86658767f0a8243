"""A POST that is sent again with the same `Idempotency-Key` takes effect once."""
