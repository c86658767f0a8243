"""Work to be done. The job table is the truth, and the broker only wakes the workers."""
