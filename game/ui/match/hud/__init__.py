"""The parts of the HUD that are always on screen."""
