"""State sync's simulation workers, which run the logic in processes apart from the relay's."""
