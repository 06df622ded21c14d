"""Deterministic lockstep on the client: the logic runs each frame that arrives."""
