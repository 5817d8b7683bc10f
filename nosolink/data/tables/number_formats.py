"""Numbers as a spreadsheet's number format shows them."""

import re
from decimal import Decimal

_TOKEN = re.compile(r'"[^"]*+"|\[[^\]\[]*+\]|[\\_*].|.')
_DIGITS = ("0", "#", "?")


def shown_number(value: float, format_: str) -> str:
    """A number with its format's zeros and literal text. It is never rounded or grouped.

    >>> [shown_number(250, format_) for format_ in ("General", "0.00", "00000", '"E"0000.0#')]
    ['250', '250.00', '00250', 'E0250.0']
    >>> shown_number(12345, "000-000"), shown_number(1.25, "0.0"), shown_number(1e3, "#,##0_)")
    ('012-345', '1.25', '1000')
    """
    plain = f"{Decimal(f'{value:.15g}') if isinstance(value, float) else Decimal(value):f}"
    tokens = [t for t in _TOKEN.findall(format_.partition(";")[0]) if t[0] not in "[_*,"]
    if value < 0 or set(tokens).isdisjoint(_DIGITS) or set(tokens) & set("Ee%/"):
        return plain
    point = tokens.index(".") if "." in tokens else len(tokens)
    whole, _, fraction = plain.partition(".")
    left = _filled(tokens[:point][::-1] + ["#"] * (point == 0), whole[::-1])
    right = _filled(tokens[point + 1 :] or ["#"], fraction)
    return "".join(reversed(left)) + "." * any(map(str.isdigit, right)) + "".join(right)


def _filled(tokens: list[str], digits: str) -> list[str]:
    """Put digits in their places, from the point outward. The last place takes all that remain."""
    places, rest, pieces = sum(token in _DIGITS for token in tokens), iter(digits), list[str]()
    for token in tokens:
        if token in _DIGITS:
            places -= 1
            pieces.append(next(rest, "0" if token == "0" else ""))
            pieces += [] if places else rest
        else:
            pieces.append(token.strip('"').removeprefix("\\"))
    return pieces
