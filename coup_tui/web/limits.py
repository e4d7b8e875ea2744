"""What one browser, one address and all of them may take. docs/phones.md lists these."""

USUAL_PORTS = (7780, 7781, 7782, 7783)  # for the copies on one machine

MAX_MESSAGE = 2048  # bytes
MAX_GUESTS = 64
MAX_GUESTS_FROM_ONE_ADDRESS = 16
MAX_TABS = 4  # of one guest

# Rates, as (a second, in a burst)
MESSAGE_RATE = (10.0, 60)  # of one guest, over all their connections
SETTING_RATE = (0.5, 10)  # of one guest. A new language means telling the whole story again.
KILOBYTE_RATE = (50.0, 200)  # that one connection sends
CALL_RATE = (50.0, 400)  # connections from one address
PAGE_RATE = (4.0, 60)  # WebSockets from one address
JOIN_RATE = (0.2, 20)  # tables joined or opened from one address

# Seconds
HEARTBEAT = 1.0  # The page calls again after missing two.
REQUEST_TIME = 30.0  # for a connection that is no page's WebSocket
READING_TIME = 10.0  # for a page to show that it reads
WAIT_FOR_ABSENT = 90.0  # that a table waits in all, before it plays on around an absent phone
KEEP_SEAT = 30 * 60.0  # for an absent phone that holds no cards
KEEP_OTHERS = 2 * 60.0  # for an absent screen, or a guest who is at no table
KEEP_FOLDER = 7 * 24 * 3600.0  # with a seat that nobody has resumed
