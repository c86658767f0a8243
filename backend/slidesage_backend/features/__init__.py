"""Features that were made by other tools."""
