"""All that is derived from logs. What is slow to derive is kept in a `Cache`, which is safe to delete."""
