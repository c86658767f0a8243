"""Embeddings explained by handcrafted features, and fused with them to predict an outcome."""
