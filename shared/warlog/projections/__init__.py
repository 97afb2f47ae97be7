"""All that is derived from logs, and so can be deleted and rebuilt."""
