"""The port: sockets, TLS, HTTP and the announcement on the LAN."""
