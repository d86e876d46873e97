"""Background knowledge by column name, and Tetrad's file format for it."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, product
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any

from tetrad_oct.errors import InputError, suggestion
from tetrad_oct.files.saving import save
from tetrad_oct.graphs.formats.spelling import spell, spell_for_tetrad, unspell
from tetrad_oct.graphs.marks import Name

Edge = tuple[Name, Name]

_SECTIONS = ("addtemporal", "forbiddirect", "requiredirect", "forbiddengroup", "requiredgroup")
_TOKEN = re.compile(r'("(?:[^"\\]|\\.)*")(?!\S)|(\S+)')
_QUOTABLE = re.compile(r'(?:[^\s"\\\x00-\x1f]| )+')
_REPEAT = "// The same again for Tetrad, with the names as a data file spells them"


def as_name(name: object) -> Name:
    """Whole numbers stay numbers; everything else is known by its text."""
    return int(name) if isinstance(name, Integral) and not isinstance(name, bool) else str(name)


def as_names(names: Any) -> tuple[Name, ...]:
    """A collection of names, where one bare name stands for itself."""
    if isinstance(names, str) or not isinstance(names, Iterable):
        names = () if names is None else [names]
    # Sets have no order that two processes would agree on.
    return tuple(map(as_name, sorted(names, key=str) if isinstance(names, set | frozenset) else names))


@dataclass(frozen=True, init=False)
class Knowledge:
    """What is known about the graph before the data is seen.

    Args:
        tiers: Lists of names, earliest first. A later tier cannot cause an earlier one.
        forbidden_within: Positions in `tiers`, from 0, of those whose members cannot cause each other.
        forbidden: (cause, effect) pairs that cannot be edges.
        required: (cause, effect) pairs that must be edges.

    A `*` in a name matches any text, unless a column has exactly that name. The arguments are kept, as
    tuples, in attributes of the same names.

    Raises:
        InputError: An argument has the wrong shape.

    Example:
        >>> Knowledge(tiers=[["age"], ["smokes", "weight"]], required=[("smokes", "weight")]).tiers
        (('age',), ('smokes', 'weight'))
    """

    tiers: tuple[tuple[Name, ...], ...]
    forbidden_within: tuple[int, ...]
    forbidden: tuple[Edge, ...]
    required: tuple[Edge, ...]

    def __init__(
        self,
        tiers: Iterable[Iterable[Name]] = (),
        forbidden_within: Iterable[int] | int = (),
        forbidden: Iterable[Iterable[Name]] = (),
        required: Iterable[Iterable[Name]] = (),
    ) -> None:
        if isinstance(tiers, str | dict | set) or not isinstance(tiers, Iterable):
            raise InputError("tiers= takes lists of names, earliest first, such as [['age'], ['x', 'y']].")
        object.__setattr__(self, "tiers", tuple(map(as_names, tiers)))
        within = as_names(forbidden_within)
        if wrong := [position for position in within if position not in range(len(self.tiers))]:
            raise InputError(
                f"forbidden_within= takes positions in tiers=, counted from 0. "
                f"There are {len(self.tiers)} tiers, and none is at {wrong[0]!r}."
            )
        object.__setattr__(self, "forbidden_within", tuple(sorted(set(within))))
        object.__setattr__(self, "forbidden", _edges("forbidden", forbidden))
        object.__setattr__(self, "required", _edges("required", required))

    @classmethod
    def read(cls, path: str | PathLike[str]) -> Knowledge:
        """Read a Tetrad knowledge file.

        Returns:
            The knowledge in the file. Its names are matched to columns only when a search uses it.

        Raises:
            InputError: The file cannot be read, or a line of it is malformed.

        Example:
            >>> Knowledge(required=[("salt", "blood pressure")]).write("knowledge.txt")
            >>> Knowledge.read("knowledge.txt").required
            (('salt', 'blood pressure'),)
        """
        from tetrad_oct.files import loading as files

        try:
            content, _ = files.load(Path(path).expanduser())
            return cls.from_text(files.as_utf8(content)[0].decode())
        except OSError as error:
            raise InputError(f"Cannot read the knowledge file {path}: {error.strerror or error}.") from error
        except InputError as error:
            raise InputError(f"Cannot read the knowledge file {path}. {error}") from error

    @classmethod
    def from_text(cls, text: str) -> Knowledge:
        """Parse Tetrad's knowledge format. A name with a space is put in double quotes, or has `%20` for it.

        Returns:
            The knowledge in the text.

        Raises:
            InputError: A line is malformed.

        Example:
            >>> Knowledge.from_text("addtemporal\\n1 age\\n2 blood%20pressure").tiers
            (('age',), ('blood pressure',))
        """
        stated, _, repeated = text.partition(_REPEAT)
        # The repeat adds nothing, unless someone has edited the file.
        if repeated and _repeat(knowledge := cls.from_text(stated)) == repeated.strip().splitlines():
            return knowledge
        sections = _sections(text)
        tiers: dict[int, list[str]] = {}
        within = set()
        for number, (label, *names) in sections["addtemporal"]:
            if not (match := re.fullmatch(r"(\d+)(\*?)", label)):
                raise InputError(f"Line {number} must start with a tier number such as 2 or 2*, not {label!r}.")
            tiers.setdefault(int(match[1]), []).extend(names)
            if match[2]:
                within.add(int(match[1]))
        order = sorted(tiers)
        return cls(
            [tiers[tier] for tier in order],
            [order.index(tier) for tier in within],
            _direct(sections["forbiddirect"]) + _grouped(sections["forbiddengroup"]),
            _direct(sections["requiredirect"]) + _grouped(sections["requiredgroup"]),
        )

    def write(self, path: str | PathLike[str]) -> None:
        """Write this knowledge as a Tetrad knowledge file, with the text of `to_text`.

        Raises:
            InputError: The file cannot be written. A file that was there is left as it was.

        Example:
            >>> Knowledge(tiers=[["age"], ["weight"]]).write("knowledge.txt")
        """
        save(self.to_text().encode(), path)

    def to_text(self) -> str:
        """Give this knowledge in Tetrad's format.

        Returns:
            The text. Names are spelt as in `Graph.to_text`, such as `blood%20pressure`. What is known of such
            names is then repeated in quotes, so that Tetrad also obeys it beside the original data file.

        Example:
            >>> print(Knowledge(tiers=[["age"], ["weight"]]).to_text().strip())
            /knowledge
            addtemporal
            1 age
            2 weight
            <BLANKLINE>
            forbiddirect
            <BLANKLINE>
            requiredirect
        """
        lines = ["/knowledge", "addtemporal"]
        for position, tier in enumerate(self.tiers):
            lines.append(f"{position + 1}{'*' * (position in self.forbidden_within)} {_line(tier)}")
        lines += ["", "forbiddirect", *map(_line, self.forbidden)]
        lines += ["", "requiredirect", *map(_line, self.required)]
        if repeat := _repeat(self):
            lines += ["", _REPEAT, *repeat]
        return "\n".join(lines) + "\n"


def _edges(option: str, pairs: Iterable[Iterable[Name]]) -> tuple[Edge, ...]:
    edges = []
    for pair in pairs:
        if isinstance(pair, set | frozenset) or len(names := as_names(pair)) != 2:
            raise InputError(f"{option}= takes (cause, effect) pairs such as [('x', 'y')], but has {pair!r}.")
        edges.append((names[0], names[1]))
    return tuple(edges)


def _token(name: Name) -> str:
    """A name as Tetrad's graph files spell it, in quotes if it could be taken for a comment."""
    text = str(name)
    if text.startswith(("//", "#", '"')):
        return '"' + spell(text, r'\s;,"\\') + '"'
    return spell_for_tetrad(text)


def _line(names: Iterable[Name]) -> str:
    return " ".join(map(_token, names))


def _repeat(knowledge: Knowledge) -> list[str]:
    """The lines that state again, under their own spelling, what is known of the names that `_token` respells.

    Tiers become forbidden edges, because Tetrad turns a space in a tier into a full stop.
    """
    respelt = {
        name: f'"{name}"'
        for name in chain(*knowledge.tiers, *knowledge.forbidden, *knowledge.required)
        if _token(name).strip('"') != str(name) and _QUOTABLE.fullmatch(str(name))
    }
    if not respelt:
        return []

    def lines(edges: Iterable[Edge]) -> list[str]:
        return [
            " ".join(respelt.get(name) or _token(name) for name in (cause, effect))
            for cause, effect in edges
            if cause != effect and (cause in respelt or effect in respelt)
        ]

    backwards = (
        edge
        for position, tier in enumerate(knowledge.tiers)
        for edge in product(tier, chain(*knowledge.tiers[: position + (position in knowledge.forbidden_within)]))
    )
    return ["forbiddirect", *lines(chain(backwards, knowledge.forbidden)), "requiredirect", *lines(knowledge.required)]


_Lines = list[tuple[int, list[str]]]


def _sections(text: str) -> dict[str, _Lines]:
    """The numbered lines under each heading, split into names."""
    sections: dict[str, _Lines] = {heading: [] for heading in _SECTIONS}
    current = None
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        if not line or line.startswith(("//", "#")) or line.lower() == "/knowledge":
            continue
        if line.lower() in sections:
            current = sections[line.lower()]
        elif current is None:
            raise InputError(f"Line {number}, {line[:60]!r}, must be a heading. {suggestion(line, _SECTIONS)}")
        else:
            try:
                names = [json.loads(in_quotes) if in_quotes else bare for in_quotes, bare in _TOKEN.findall(line)]
            except ValueError as error:
                raise InputError(f"Line {number} has a backslash in quotes; write it twice.") from error
            current.append((number, list(map(unspell, names))))
    if current is None:
        raise InputError(f"It has none of the headings {', '.join(_SECTIONS)}.")
    return sections


def _direct(lines: _Lines) -> list[tuple[str, str]]:
    for number, names in lines:
        if len(names) != 2:
            advice = suggestion(names[0], _SECTIONS) if len(names) == 1 else "Quote names that have spaces."
            raise InputError(f"Line {number} must be a heading, or hold a cause and an effect. {advice}")
    return [(names[0], names[1]) for _, names in lines]


def _grouped(lines: _Lines) -> list[tuple[str, str]]:
    if len(lines) % 2:
        raise InputError(f"The causes on line {lines[-1][0]} need a line of effects after them.")
    return [
        (cause, effect)
        for (_, causes), (_, effects) in zip(lines[::2], lines[1::2], strict=True)
        for cause, effect in product(causes, effects)
        if cause != effect
    ]
