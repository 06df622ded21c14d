"""The updates of state sync: one team's views as bytes, and back."""
