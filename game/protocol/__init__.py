"""What travels between client and relay. Commands and snapshots are opaque bytes here."""
