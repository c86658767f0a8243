"""Analyses: their settings, and the jobs that each one needs."""
