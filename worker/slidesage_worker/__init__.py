"""Running jobs: claim one, call the science, publish what it made."""
