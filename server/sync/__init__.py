"""The relay's side of each sync scheme, behind the `MatchHost` interface."""
