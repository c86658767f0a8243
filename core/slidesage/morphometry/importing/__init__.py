"""Ready-made tables of handcrafted features, with a row for each object or for each slide."""
