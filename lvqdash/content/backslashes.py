r"""Formulas in double quotes, where TOML and JSON would read the \t of \theta as a tab."""

import re

from math_core import LatexError, LatexToMathML

_TOKEN = re.compile(r'''#.*|\'\'\'(?s:.*?)\'\'\'|'[^'\n]*'|("""(?s:\\.|[^\\])*?"""|"(?:\\.|[^"\\\n])*")''')
"""A comment or a string. The group is a string in double quotes."""
_FORMULA = re.compile(r"\$\$[^$]+\$\$|\$[^$]+\$")
_ESCAPE = re.compile(r"""\\(?:[\\"/]|[ \t]*\n|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|([A-Za-z]+|.))""")
"""The group is what may be a command."""


def _is_command(word: str) -> bool:
    """A line break or a tab may really be meant, with the formula's next letters right behind it."""
    if word[0] != "n" and (word[0] not in "rt" or len(word) > 2):
        return True
    try:
        LatexToMathML(allow_unreliable_rendering=True).convert_with_local_state(f"\\{word}", displaystyle=False)
    except LatexError as error:
        return "Unknown command" not in str(error)
    return True


def _in_formula(formula: re.Match[str]) -> str:
    return _ESCAPE.sub(lambda found: "\\" * bool(found[1] and _is_command(found[1])) + found[0], formula[0])


def with_commands_kept(text: str) -> str:
    """A file's text with the single backslash of each command in a formula doubled. The lines keep their numbers."""
    return _TOKEN.sub(lambda token: _FORMULA.sub(_in_formula, token[0]) if token[1] else token[0], text)
