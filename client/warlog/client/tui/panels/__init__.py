"""The strips and panels round the board. Each is a function from a `Sight` to lines of text."""
