"""The encoders on offer, and their speed here."""
