"""The list of commands. It imports nothing, so that `warlog --help` answers at once."""

SUMMARY = "Risk at home, in terminals and on phones. Run it with no command for a menu."

# Named, not imported, so that each command loads only the libraries it uses.
COMMANDS = {
    "play": ("playing:play", "Play on this machine, against bots or round one keyboard."),
    "host": ("playing:host", "Host a game on the LAN and play in it."),
    "join": ("playing:join", "Take a seat at a game on the LAN, or get yours back."),
    "watch": ("playing:watch", "Spectate a game on the LAN."),
    "resume": ("playing:resume", "Go on with an unfinished game."),
    "games": ("stored:games", "List the games stored here, or on a server."),
    "replay": ("stored:replay", "Step through a finished game."),
    "review": ("report:review", "Where a finished game was won and lost."),
    "report": ("report:report", "Charts, key moments and dice for a finished game."),
    "standings": ("standings:standings", "The group's wins, ratings and streaks."),
    "audit": ("audit:audit", "Verify a game's chain, dice and moves."),
    "fork": ("playing:fork", "Start a new game from any point of a finished one."),
    "export": ("stored:export", "Write a finished game to a file."),
    "odds": ("odds:app", "Exact odds for an attack or a chain of attacks."),
    "map": ("maps:app", "List, show, check, convert, add and remove maps."),
    "arena": ("arena:arena", "Play bots against each other."),
    "serve": ("serving:serve", "Run a server without a screen."),
    "invite": ("owner:invite", "Show the QR code and link of the server that runs here."),
    "group": ("owner:group", "List the group's people and devices, or put someone out."),
    "remove": ("owner:remove", "Take a game out of the lists and the standings."),
    "new": ("serving:new", "Create a game on a server."),
    "bot": ("serving:bot", "Let a bot play one seat over the network."),
}

_MENU_OPTIONS = {
    "--data DIR": "The folder for all that is stored; also WARLOG_DATA.",
    "--bind ADDR": "The address that a game hosted from the menu listens on.",
    "--port PORT": "The port that it listens on.",
    "--password P": "The password that it asks for; also WARLOG_PASSWORD.",
    "--open": "It lets anyone on the network in, as a guest.",
    "--no-web": "It serves no pages to browsers.",
    "--allow-host N": "A further name under which browsers may reach it.",
    "--tls-cert F": "Its certificate (PEM), for https:// and wss://.",
    "--tls-key F": "That certificate's private key (PEM).",
    "--version": "Print the version.",
    "-h, --help": "Print this. After a command, it lists that one's options.",
}


def overview() -> str:
    commands = {name: summary for name, (_, summary) in COMMANDS.items()}
    lines = ["Usage: warlog [COMMAND] [OPTIONS]", "", SUMMARY]
    for title, rows in (("Commands", commands), ("Options", _MENU_OPTIONS)):
        lines += ["", f"{title}:", *(f"  {name:<16}{text}" for name, text in rows.items())]
    return "\n".join(lines)
