"""The game itself, as pure functions: `decide` turns a command into events, `evolve` applies them."""
