"""Measurements of outlined structures, and what they say about embeddings and outcomes."""
