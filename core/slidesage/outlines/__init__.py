"""Outlines of structures: a file is read as a `Drawing`, which fitted to its slide becomes `Outlines`."""
