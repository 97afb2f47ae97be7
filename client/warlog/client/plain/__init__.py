"""The game in lines of text and typed commands, for screen readers and pipes."""
