"""Worker processes: `child` runs in one, `process` is its parent's handle, and `pool` shares them out."""
