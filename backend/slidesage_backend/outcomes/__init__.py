"""Follow-up tables, and the outcomes confirmed from them."""
