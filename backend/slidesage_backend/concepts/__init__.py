"""A cohort's concepts from example images."""
