"""Numbers that both ends agree on. docs/server.md explains them to users."""

PROTOCOL_VERSION = 3
DEFAULT_PORT = 7475

MAX_HELLO_BYTES = 4 * 2**10
MAX_REQUEST_BYTES = 2**20
MAX_BOARD_BYTES = MAX_REQUEST_BYTES - 2**11  # the rest is for the options that go with it
MAX_REQUEST_VALUES = 100_000  # twice the largest map
MAX_REPLY_BYTES = 16 * 2**20
MAX_BROWSER_BYTES = 16 * 2**10
MAX_HEADER_BYTES = 128 * 2**10  # of one HTTP request
MAX_PASSWORD = 200
MAX_ID_LENGTH = 64
MIN_TOKEN_LENGTH = 16

HELLO_SECONDS = 10.0
HEARTBEAT_SECONDS = 3.0
SILENCE_SECONDS = 12.0  # a peer that is quiet for this long is taken to be gone
SLOWEST_DOWNLOAD = 10_000  # bytes a second, for a page

MAX_CONNECTIONS = 4_000
MAX_CONNECTIONS_PER_ADDRESS = 200  # the server's own machine is exempt, since tunnels arrive there
MAX_OPEN_GAMES = 600
OPEN_GAMES_PER_DEVICE = 5
NEW_GAMES_PER_HOUR = 12  # for each device
MAX_GUEST_DEVICES = 5_000
NEW_DEVICES_PER_HOUR = 30  # from one address, and as many new names
MAX_PEOPLE_PER_DEVICE = 12
MAX_TICKETS = 100  # in one hello
INVITATION_HOURS = 12
MAX_ENTRY_REQUESTS = 8  # waiting at once
ENTRY_REQUESTS_PER_ADDRESS = 2  # waiting at once
ENTRY_REQUESTS_PER_MINUTE = 2  # from one address
ENTRY_REQUEST_BURST = 5
ENTRY_REQUEST_SECONDS = 120.0
HOST_AWAY_SECONDS = 60  # or one turn clock, if that is longer
ACTING_HOST_HOURS = 24  # before a stand-in may abandon a game
LOBBY_DAYS = 7  # a lobby that nobody has touched for this long is abandoned
PRIVATE_GAME_DAYS = 1  # the same, for a second try
MAX_RECORDS = 200_000
MAX_LOG_BYTES = 112 * 2**20  # so that with its hashes it fits in a replay file
MAP_BYTES_PER_LOG = 8 * 2**20  # for the records that hold a board: the first, and each change of the map
MAX_COPY_BYTES = 8 * 2**20 + MAP_BYTES_PER_LOG  # of a log that is copied without its private talk
CROWDED_RECORDS = 100_000  # from here on, a log takes only what brings its game nearer the end
CROWDED_BYTES = 32 * 2**20
MAX_REPEATABLE_MOVES = 1_000  # undos and fortifying moves in one turn
MAX_WAITING_COMMANDS = 64
MAX_WAITING_PER_GAME = 512
PAGE_BYTES = 2**18  # a message of records ends with the one that takes it past this size
PART_BYTES = 2**19  # a longer message is sent in parts
MAX_UNSENT_BYTES = 4 * 2**20

MESSAGES_PER_SECOND = 5_000
MESSAGE_BURST = 10_000
BROWSER_MESSAGES_PER_SECOND = 200  # each may cost a view and its odds
BROWSER_MESSAGE_BURST = 1_000
BYTES_PER_MESSAGE = 256  # a longer message counts as several
CONTROL_FRAMES_PER_SECOND = 20  # WebSocket pings, pongs and middle fragments
CONTROL_FRAME_BURST = 500
TALK_PER_SECOND = 5  # chat and every other command that is not a move
TALK_BURST = 60
