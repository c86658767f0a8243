"""Named dictionaries of terms. A change is saved as a new version, so that what a result names stays as it was."""
