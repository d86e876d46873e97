"""How the file formats spell names that they cannot hold as they are."""

import re
from urllib.parse import unquote

from tetrad_oct.graphs.marks import Name

CONTROL = r"\x00-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff"
"""A regular expression's class of the characters that break lines or that XML forbids."""

_EMPTY = '""'
_ESCAPES = re.compile(r"(?:%[0-9A-F]{2})+")
_ESCAPABLE = re.compile(rf'[{CONTROL}\s%"\\;,()\[\]]+')


def spell(name: Name, unsafe: str = "") -> str:
    """`name` with control characters and those of the class `unsafe` written as in a URL: `a%20b`."""
    text = str(name)
    if not text:
        return _EMPTY
    pattern = rf'[{CONTROL}{unsafe}]|%(?=[0-9A-F]{{2}})|\A"(?="\Z)'
    return re.sub(pattern, lambda found: "".join(f"%{byte:02X}" for byte in found[0].encode()), text)


def spell_for_tetrad(name: Name, in_brackets: bool = False) -> str:
    """`name` for Tetrad's readers, which split at spaces, commas and semicolons, and strip enclosing brackets."""
    text = str(name)
    bracketed = in_brackets or text[:1] + text[-1:] in ("()", "[]")
    return spell(text, r"\s;,()\[\]" if bracketed else r"\s;,")


def unspell(text: str) -> str:
    """Undo `spell`. Escapes that it never writes, as in another program's `top%50`, are left alone."""

    def restore(found: re.Match[str]) -> str:
        decoded = unquote(found[0])
        return decoded if _ESCAPABLE.fullmatch(decoded) else found[0]

    return "" if text == _EMPTY else _ESCAPES.sub(restore, text)
