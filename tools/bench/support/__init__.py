"""What the benchmarks share, and the loads and peers that they run."""
