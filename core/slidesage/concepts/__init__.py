"""Histological concepts as directions in an encoder's space, and a model's profile over them."""
