"""Work that goes through phases of jobs, from inputs that were frozen at its start: measurements and fusions."""
