"""A module for each way to get at a file's pixels. `opening.py` chooses among them."""
