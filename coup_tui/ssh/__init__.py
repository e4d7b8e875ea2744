"""Games over SSH. The server holds the tables, and gives each guest the ordinary app on a pty.

    listener -> login -> channel -> process  ~ forkserver forks ~>  guest/ (the app)
                                      `---> net.table_pool  <~~~ ipc ~~~'

`server` connects them. `serve` runs it for `coup serve`, and `sharing` for `coup host --ssh`.

This is the only package that needs a POSIX system. The modules that do begin by asserting so,
which also tells the type checker to pass over them for Windows.
"""

import warnings

# What asyncssh's own imports deprecate is nothing that a host can act on.
warnings.filterwarnings("ignore", module=r"asyncssh\.")

NOT_ON_WINDOWS = "Hosting over SSH needs Linux, macOS or WSL: on Windows, use plain `coup host`."


class ServerError(Exception):
    """The server cannot start. The message is a sentence for whoever runs it."""
