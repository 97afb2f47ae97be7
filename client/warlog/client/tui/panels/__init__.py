"""The strips and panels round the board. Each is a function from a `TerminalView` to lines of text."""
