"""The presentation layer: turns 15 Hz scenes into a view for each drawn frame, without pygame."""
