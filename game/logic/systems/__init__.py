"""The systems that `tick.step` runs in order, one to a file."""
