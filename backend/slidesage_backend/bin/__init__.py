"""What was deleted, until it is restored or purged."""
