"""The ground: fields from the map data, the scenery on them, tiles, water and fog."""
