"""The client's side of each sync scheme: commands go up, and frames come down."""
