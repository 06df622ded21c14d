"""Telegraphs, missiles, impacts and auras: a table of styles over a few primitives."""
