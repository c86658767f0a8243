"""Attention-based multiple instance learning, trained and tested by cross-validation."""
