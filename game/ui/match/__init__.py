"""The match screen: input, HUD and panels, on top of the battlefield."""
