"""Words for the player: languages, the game's sentences, symbols and cell widths."""
