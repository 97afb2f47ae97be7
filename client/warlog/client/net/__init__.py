"""The connection library: a core without I/O (`session`), its async shell (`link`), and LAN search."""
