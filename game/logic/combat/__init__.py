"""Attacks, casts and their effects, for the systems to call."""
