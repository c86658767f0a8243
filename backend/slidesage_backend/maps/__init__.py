"""What the viewer lays over a slide: a number for each patch, and what is known of any one of them."""
