"""Every limit and interval of the protocol. docs/protocol.md lists them."""

PROTOCOL_VERSION = 1  # the wire's, in the banner. It stays: the wire grows by extensions.
GAME_VERSION = 2  # the newest that a game's `start` may name
DEFAULT_PORT = 7717
USUAL_PORTS = (7717, 7718, 7719, 7720)  # for the copies on one machine, hosts and guests alike

# Sizes, in bytes
MAX_FRAME = 64 * 1024
MAX_STRANGER_FRAME = 1024  # before a connection has been admitted
MAX_MESSAGE = 32 * 1024  # one signed message; the largest real one has under 8 kB
MAX_MESSAGE_2 = 16 * 1024  # in a log of version 2, so that an objection can quote any entry
MAX_VOTE = 512  # that a candidate counts, so that all the votes fit into one hand-over
MAX_NEW_NAME = 256  # a signed one, which every machine keeps
MAX_RECORD = 32 * 1024 * 1024
MAX_BACKLOG = 1024 * 1024  # unsent to one connection, or unread from one guest

# The shape of one frame. No shape holds itself, so nesting is bounded by the shapes.
MAX_ITEMS = 128
MAX_FIELDS = 32

# Text, in characters
MAX_NAME = 16
MAX_TITLE = 40
MAX_CHAT = 200
MAX_PASSPHRASE = 100
MAX_INVITE = 120

# Crowds
MAX_SPECTATORS = 64
MAX_CONNECTIONS = 256
MAX_CONNECTIONS_FROM_ONE_ADDRESS = 96
MAX_STRANGERS = 64  # connections that have not been admitted yet
MAX_STRANGERS_FROM_ONE_ADDRESS = 32
MAX_WITHOUT_TICKET = 256  # callers from the internet that have yet to show one
MAX_RELAYS = 4  # of one table; or UDP addresses of one endpoint
MAX_WAYS_IN = 16  # servers for SSH and for phones, at one table
MAX_OWN_WAYS_IN = 2  # of one machine
MAX_SCORES = 100  # at one table, with those of players who have left

# An evening
MAX_FIRST_TO = 20  # wins that take a match
MAX_POINTS = 2**60  # in a score, which leaves room to count on
MAX_CALLS = 1000  # claims of one game that can be called true or a bluff
PAUSES = 2  # that one seat may ask for in a game
MORE_TIMES = 2  # likewise

# Rates, as (a second, in a burst)
MESSAGE_RATE = (200.0, 1000)
LOBBY_RATE = (10.0, 40)
CHAT_RATE = (1.0, 5)
MARK_RATE = (5.0, 400)  # `missing` and `back` entries that a machine takes in
RETURN_RATE = (0.2, 5)  # returns of one machine that a host puts in the log
GUESS_RATE = (0.1, 5)  # wrong passphrases from one address
TABLE_GUESS_RATE = (0.5, 20)  # from all addresses together

# Seconds
HEARTBEAT = 1.0
SILENCE = 4.0  # a connection that is silent for this long is dead
HANDSHAKE_TIME = 10.0
STALL_SLACK = 10.0  # how late an answer may be before its grace starts
OPENING_TIME = 30.0  # for a player to say whether their seed may be opened
LOBBY_GRACE = 10.0  # how long the lobby keeps a seat for a machine that is away
PAUSE_TIME = 600.0  # after which a pause ends by itself
MORE_TIME = 30.0
MAX_TIMER = 3600
