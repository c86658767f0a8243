"""Measurements and fusion studies: work that goes through phases of jobs, from inputs frozen at its start."""
