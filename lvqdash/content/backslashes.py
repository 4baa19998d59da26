r"""Protecting formulas in double quotes, where TOML and JSON would read the \t of \theta as a tab."""

import re

from math_core import LatexError, LatexToMathML

_TOKEN = re.compile(r'''#.*|\'\'\'(?s:.*?)\'\'\'|'[^'\n]*'|("""(?s:\\.|[^\\])*?"""|"(?:\\.|[^"\\\n])*")''')
"""This matches a comment or a string. Its group is filled only for a string in double quotes."""
_FORMULA = re.compile(r"\$\$[^$]+\$\$|\$[^$]+\$")
_ESCAPE = re.compile(r"""\\(?:[\\"/]|[ \t]*\n|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|([A-Za-z]+|.))""")
"""This matches a backslash with what follows it. Its group is filled if that may be the name of a LaTeX command."""


def _is_command(word: str) -> bool:
    r"""Return whether the word after a backslash is a LaTeX command.

    It may instead be a real \n, \r or \t with the formula's next letters right behind it. A word that begins with n, or
    a short one that begins with r or t, therefore counts only if LaTeX knows it.
    """
    if word[0] != "n" and (word[0] not in "rt" or len(word) > 2):
        return True
    try:
        LatexToMathML(allow_unreliable_rendering=True).convert_with_local_state(f"\\{word}", displaystyle=False)
    except LatexError as error:
        return "Unknown command" not in str(error)
    return True


def _in_formula(formula: re.Match[str]) -> str:
    return _ESCAPE.sub(lambda found: "\\" + found[0] if found[1] and _is_command(found[1]) else found[0], formula[0])


def with_commands_kept(text: str) -> str:
    """Return a file's text with the lone backslash of each command in a formula doubled. No line is added or lost."""
    return _TOKEN.sub(lambda token: _FORMULA.sub(_in_formula, token[0]) if token[1] else token[0], text)
