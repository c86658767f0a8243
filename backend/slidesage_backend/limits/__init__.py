"""Limiting an analysis to some of its slides' patches, which are not embedded again."""
