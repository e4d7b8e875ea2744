"""Python runs this at its start, if this folder is on PYTHONPATH."""

from tests.screenshots.seeding import seeded_sessions

seeded_sessions(0)
