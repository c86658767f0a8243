"""Segmenters that were trained on outlines, kept to be applied to any cohort."""
