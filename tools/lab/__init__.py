"""`lanestep lab`: two real clients and a real relay on the virtual network, in one window."""
