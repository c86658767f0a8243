"""Whether a result can be trusted: shortcuts, calibration, subgroups, and what it adds to the clinic's knowledge."""
