"""Survival models from whole-slide images, explained in the words of histology."""
