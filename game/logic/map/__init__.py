"""The fixed map: terrain, walkable ground, pathfinding and line of sight."""
