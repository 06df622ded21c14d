"""Turns: what the turn-based sync schemes exchange, and the policy of each scheme."""
