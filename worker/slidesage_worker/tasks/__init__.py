"""One function for each kind of job. Each imports torch only when it runs, so the checks worker never does."""
