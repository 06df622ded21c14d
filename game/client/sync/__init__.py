"""The client's side of each sync scheme, behind the `SyncClient` interface."""
