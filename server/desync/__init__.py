"""Desync detection by hash vote, resync of the clients that are wrong, and the result."""
