"""The two ways to run a draw list: SDL textures on a GPU, and surfaces on the CPU."""
