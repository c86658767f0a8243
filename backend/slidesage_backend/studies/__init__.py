"""Analyses of several cohorts and encoders, side by side."""
