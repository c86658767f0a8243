"""Work to be done. The job table is the truth, and the broker only carries ids."""
