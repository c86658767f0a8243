"""What was deleted, until it is restored or deleted for good."""
