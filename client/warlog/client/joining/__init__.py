"""From an address to a seat: finding a game, joining it, and keeping its audited copy."""
