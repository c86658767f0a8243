"""Backups of a running installation, and the way back from them."""
