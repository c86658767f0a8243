"""Resumable uploads of slides, by the tus protocol."""
