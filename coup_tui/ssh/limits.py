"""How much of the server one guest, one address and all of them together may take."""

from dataclasses import dataclass

DEFAULT_PORT = 2222
USUAL_PORTS = range(DEFAULT_PORT, DEFAULT_PORT + 10)

MAX_COLUMNS, MAX_ROWS = 400, 150
MAX_TYPING = 8192  # bytes in one second; a moving mouse sends about 2,000
MAX_BACKLOG = 1024 * 1024  # bytes of screen that one guest has not taken yet
SPARE_CONNECTIONS = 16  # beyond the guests: those who are logging in, or being told why not
SPARE_CONNECTIONS_FROM_ONE_ADDRESS = 4

# Seconds
LOGIN_TIME = 120.0  # long enough to check a fingerprint and type a password
SLOW_LOGIN = 15.0  # a login that has taken longer is dropped, if a new connection needs the room
KEEPALIVE = 10.0  # a client that misses three in a row is gone
STALL_TIME = 60  # how long a client may take no byte at all
LEAVING_TIME = 10.0  # for all the guests of a host who leaves to give up their seats
CODE_LIFETIME = 30 * 24 * 3600.0  # since the last visit of a guest with no key


@dataclass(frozen=True)
class Limits:
    """What the command line sets."""

    guests: int = 100
    from_one_address: int = 16
    idle_seconds: int = 1800  # 0 for no limit
    disk_bytes: int = 20_000_000  # for each guest
    total_disk_bytes: int = 2_000_000_000  # for all guests' folders
    folders: int = 10_000
