"""Data from the earliest versions, whose migration 0001 made fewer tables and columns than today's does."""
