"""Files of outlines, the classes of their layers, and how they fit their slides."""
