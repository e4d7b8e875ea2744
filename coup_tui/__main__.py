"""`python -m coup_tui` is the `coup` command."""

from coup_tui.cli import main

if __name__ == "__main__":
    main(prog_name="coup")
