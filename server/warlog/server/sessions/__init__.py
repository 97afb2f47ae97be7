"""One connection's requests: who may come in, and what they may ask."""
