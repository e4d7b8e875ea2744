"""Text in runs that each have a tone. No markup is ever parsed, so a name stays a name."""

from string import Formatter

Span = tuple[str, str]
"""A text and its tone: colours and attributes of the look, such as "bold duke on panel"."""

Line = tuple[Span, ...]


def say(text: str, tone: str = "") -> Line:
    return ((text, tone),)


def text_of(line: Line) -> str:
    return "".join([text for text, _ in line])


def toned(line: Line, tone: str) -> Line:
    """The line on a base tone. Its own tones win."""
    return tuple([(text, f"{tone} {own}") for text, own in line])


def fill(template: str, **fields: Line | str | int) -> Line:
    """Like `str.format`, for fields that have tones."""
    spans: list[Span] = []
    for text, field, _, _ in Formatter().parse(template):
        if text:
            spans.append((text, ""))
        if field:
            value = fields[field]
            spans += value if isinstance(value, tuple) else say(str(value))
    return tuple(spans)


def joined(lines: list[Line], separator: Line) -> Line:
    """The lines that are not empty, with a separator between them."""
    spans: list[Span] = []
    for line in filter(None, lines):
        spans += (*separator, *line) if spans else line
    return tuple(spans)
