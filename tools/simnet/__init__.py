"""The real relay and clients on a simulated network and a virtual clock."""
