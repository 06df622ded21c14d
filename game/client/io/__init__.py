"""The client's I/O: sockets, files and child processes around its state machines."""
