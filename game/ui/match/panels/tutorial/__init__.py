"""The tutorial: its steps, what the player has done, and the card that shows the instruction."""
