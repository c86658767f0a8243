"""Regions that are drawn in the viewer: notes, limits of an analysis, and outlines with their corrections."""
