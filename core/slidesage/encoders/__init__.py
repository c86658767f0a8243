"""Pretrained networks that turn patches, and for some also text, into vectors."""
