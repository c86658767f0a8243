"""Finding structures on slides that nobody outlined, with a network trained on those that somebody did."""
