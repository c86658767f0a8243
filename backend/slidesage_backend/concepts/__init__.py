"""The dictionary, and concepts given by example images."""
