"""The server's folders from which slides may be read in place."""
