"""The match state as plain data, and its snapshots."""
