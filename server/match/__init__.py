"""What every match has, whatever its sync scheme: presence, pauses and an end."""
