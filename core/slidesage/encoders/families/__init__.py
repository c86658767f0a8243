"""One module for each way of building an encoder from its files. All of them load torch."""
