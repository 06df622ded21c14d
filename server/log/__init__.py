"""A match's append-only log of frames, and the journal format that stores it."""
