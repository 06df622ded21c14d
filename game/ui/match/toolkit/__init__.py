"""What the HUD and the panels are drawn with."""
