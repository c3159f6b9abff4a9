"""A seven-point stencil and its peers."""
