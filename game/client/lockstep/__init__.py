"""Deterministic lockstep on the client: frames come in, and the logic runs them."""
