"""Games over SSH. The server holds the tables, and gives each guest the ordinary app on a pty.

    listener -> login -> channel -> process  ~ forkserver forks ~>  guest/ (the app)
                                      `---> net.table_pool  <~~~ ipc ~~~'

`server` connects them. `serve` runs it for `coup serve`, and `own_table` beside a player's app.

This is the only package that needs a POSIX system. On Windows nothing of it is imported but this
file and `limits`, so `make lint` leaves it out when it checks the types for Windows.
"""

import warnings

# What asyncssh's own imports deprecate is nothing that a host can act on.
warnings.filterwarnings("ignore", module=r"asyncssh\.")

NOT_ON_WINDOWS = "Hosting over SSH needs Linux, macOS or WSL: on Windows, use `coup host` alone."


class ServerError(Exception):
    """The server cannot start. The message is a sentence for whoever runs it."""
