"""What clients and servers say to each other: one msgpack map in each WebSocket message."""
