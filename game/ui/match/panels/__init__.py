"""The panels that open over a match."""
