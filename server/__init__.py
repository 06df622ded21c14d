"""The relay, which orders commands into frames and runs no logic, and the referee, which does."""
