"""The game server: a core without I/O (`hub`, `table`), driven by a thin async shell (`service`)."""
