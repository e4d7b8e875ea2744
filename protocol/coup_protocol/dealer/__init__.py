"""The encrypted dealer: it does the engine's card operations, and nobody sees another's cards."""

from coup_protocol.dealer.audit import Audit, AuditFoul, audit, unseal
from coup_protocol.dealer.dealer import Dealer
from coup_protocol.dealer.rounds import Foul
from coup_protocol.dealer.secrets import Secrets
from coup_protocol.dealer.words import fingerprint_words

__all__ = [
    "Audit",
    "AuditFoul",
    "Dealer",
    "Foul",
    "Secrets",
    "audit",
    "fingerprint_words",
    "unseal",
]
