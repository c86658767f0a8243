"""From a slide file to its tissue, patches and viewer tiles."""
