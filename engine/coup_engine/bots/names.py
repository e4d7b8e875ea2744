"""What bots are called at the table."""

NAMES = (
    "Alembic",
    "Barnaby",
    "Clove",
    "Dapple",
    "Ermine",
    "Fennel",
    "Gambit",
    "Halberd",
    "Inkwell",
    "Juniper",
    "Kestrel",
    "Lantern",
    "Marzipan",
    "Nutmeg",
    "Orrery",
    "Pewter",
    "Quince",
    "Rook",
    "Saffron",
    "Thimble",
    "Umber",
    "Vesper",
    "Wicket",
    "Zephyr",
)
"""A table gives each bot that it adds one of these."""
