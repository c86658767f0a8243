"""Patch features that other tools made, read into one layout."""
