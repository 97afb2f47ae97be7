"""What needs both a server and a client: this machine's stored games, and a server in this process."""
