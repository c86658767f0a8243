"""Groups of slides, and who may see them."""
