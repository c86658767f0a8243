"""Removing one patient from a cohort, with all that was derived from them."""
