"""Where a game was won and lost. `game` is the way in.

`chance` is the win chance, which `luck` and `players` add up. `judge` plays a turn again beside other plans,
`closer_look` picks one of the `changes` to it, and `reasons` and `advice` put that into words.
"""
