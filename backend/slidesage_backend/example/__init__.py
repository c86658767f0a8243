"""The simulated cohort that shows what SlideSage does."""
