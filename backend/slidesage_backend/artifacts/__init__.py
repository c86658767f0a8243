"""Immutable results of jobs, keyed by their inputs."""
