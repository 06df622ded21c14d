"""The client: its connection to the relay, and the match that it runs. It has no window."""
