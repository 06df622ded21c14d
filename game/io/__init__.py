"""Access to the operating system, shared by client and server: files, sockets, processes."""
