"""One design for every screen: colours, lettering and the cards' faces."""
