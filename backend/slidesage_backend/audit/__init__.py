"""Who viewed, changed, exported or deleted what."""
