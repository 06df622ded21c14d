"""Scripted matches that the benchmarks time and the tests check."""
