"""Follow-up tables, and the statistics of survival."""
