"""What the logic takes in and gives out: commands, scenes, and each team's view of a scene."""
