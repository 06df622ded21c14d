"""State sync on the client, which runs no logic: it decodes its team's view of each tick."""
