"""What a finished analysis shows."""
