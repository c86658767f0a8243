"""One vector for each patch of a slide, on disk."""
