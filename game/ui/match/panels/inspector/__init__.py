"""The inspector (F3): the sync scheme, the frames, the state hash and the link, as they are now."""
