"""Embeddings and language models, on this device or in a cloud, behind one protocol each."""
