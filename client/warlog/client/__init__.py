"""What a player runs: the connection library and its two front ends."""
