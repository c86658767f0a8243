"""Frozen models: saved from an analysis, or trained elsewhere."""
