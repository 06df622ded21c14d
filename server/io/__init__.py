"""The server's I/O: sockets, files, child processes and the operator's console."""
