"""The shop's window."""
