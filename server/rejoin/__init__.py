"""What a player needs to rejoin a running match: a keyframe, and the frames after it."""
