"""Simulated cohorts with a planted effect, whose right answer is known."""
