"""A live game: playing a turn, and watching the others play theirs."""
