"""Words that several of the screens around the table share."""

from coup_tui.text.i18n import N_, _

_LEVELS = {
    "easy": (N_("easy"), N_("Seldom bluffs, and believes most of what you claim.")),
    "normal": (N_("normal"), N_("Bluffs and challenges as a regular player would.")),
    "hard": (N_("hard"), N_("Counts the cards, and remembers what you claimed.")),
}


def level_name(level: str) -> str:
    """A plug-in or a yardstick keeps its own name."""
    return _(_LEVELS[level][0]) if level in _LEVELS else level


def level_help(level: str) -> str:
    return _(_LEVELS[level][1])


def time_ago(seconds: float) -> str:
    minutes = int(seconds // 60)
    if minutes < 1:
        return _("just now")
    if minutes < 60:
        return _("{count} min ago").format(count=minutes)
    if minutes < 48 * 60:
        return _("{count} h ago").format(count=minutes // 60)
    return _("{count} days ago").format(count=minutes // (24 * 60))
