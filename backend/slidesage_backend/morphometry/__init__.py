"""Handcrafted features: measured on a cohort's outlines, or imported as tables."""
