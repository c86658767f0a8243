"""A reader for each format of outlines. `reading.FORMATS` lists them."""
