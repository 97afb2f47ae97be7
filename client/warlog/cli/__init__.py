"""The `warlog` command: argument parsing and wiring only."""
