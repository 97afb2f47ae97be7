"""Records, the hash chain, replay files, and what can be done with a finished log."""
