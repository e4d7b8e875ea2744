"""A bot that never doubts or claims, so that the phones live to see every prompt."""

from coup_engine import Verb


class Meek:
    def choose(self, view, events, random):
        coups = [move for move in view.moves if move.verb is Verb.COUP]
        # The bots were seated first, so the lowest seat is one of them while any is left.
        return min(coups, key=lambda move: move.target, default=view.default_move())
