"""Slides: registering, checking and showing them."""
