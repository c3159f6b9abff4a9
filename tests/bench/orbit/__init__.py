"""The orbit model's inputs, reference and peers."""
