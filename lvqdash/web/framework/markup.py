"""Markdown and formulas. They are set on the server, so they are the same on a page, on paper and in a saved file."""

import html
import re
from functools import lru_cache
from typing import Any
from urllib.parse import unquote

from dash.development.base_component import Component
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from math_core import LatexError, LatexToMathML
from mdit_py_plugins.dollarmath import dollarmath_plugin

from lvqdash import settings
from lvqdash.web.framework.references import is_reference, target_of

_MACROS = {
    "mbox": r"\text{#1}", "hbox": r"\text{#1}", "pmb": r"\boldsymbol{#1}", "smash": "#1", "cr": r"\\",
    "substack": r"\begin{subarray}{c}#1\end{subarray}",
}  # fmt: skip
"""Common commands that the converter lacks."""
_SHORT_FORMULA = re.compile(r"\$(?=\S)([^$#]*[^$#\s\\])\$(?!\d)")
"""A formula within a line, which the text between two prices is not.

It may not hold #, so that a link cannot define a macro that multiplies its argument.
"""
_PRICE = re.compile(r"\$\d[^$]*(?:[\s(]\$|\$\d)|(?<=\d)\$[\s.,;)]")
"""A price, which is $3 where the next dollar sign could not end a formula, or 3$."""


class Markup(Component):
    """An element with HTML that this module has made."""

    _namespace, _type = "lvq", "Markup"

    def __init__(self, tag: str, kind: str, source: str) -> None:
        self._prop_names = self.available_properties = ["tag", "kind", "source"]
        self._valid_wildcard_attributes = self.available_wildcard_properties = []
        super().__init__()  # without the properties, as in `controls.Input`
        self.tag, self.kind, self.source = tag, kind, source


def unbroken(text: str) -> str:
    """Return a text whose spaces let no line end inside an equation, or inside "LVQ 2.1"."""
    return re.sub(r" ([=≈→]) (?=[−\d∞])", "\xa0\\1\xa0", text).replace("LVQ 2", "LVQ\xa02").replace(" %", "\xa0%")


class _Formulas:
    """This sets the formulas of one text. A command that one of them defines holds for the later ones."""

    def __init__(self) -> None:
        self.faults: list[str] = []
        self._converter = LatexToMathML(
            macros=_MACROS, allow_unreliable_rendering=True, global_group=True, fancy_error=False, id_prefix="formula-"
        )

    def as_html(self, latex: str, display: bool = False) -> str:
        """Return a formula as MathML. If it has a mistake, note the fault and return it as it was typed."""
        try:
            return self._converter.convert_with_global_state(latex, displaystyle=display)
        except LatexError as error:
            cause = str(error).partition(": ")[2]
            self.faults.append(f"the formula ${latex.strip()[:60]}$ is shown as typed. {cause}")
            return f'<code class="unset" title="{html.escape(cause)}">{html.escape(latex)}</code>'


def _price(state: StateInline, silent: bool) -> bool:
    """Take a dollar sign for text where it belongs to a price. This rule is only tried outside formulas."""
    if not _PRICE.match(state.src, state.pos):
        return False
    if not silent:
        state.pending += "$"
    state.pos += 1
    return True


def _resolve_references(blocks: list[Token], prefix: str) -> list[str]:
    """Make each link with a short address lead to its page under the `prefix`, and return the faults."""
    faults = []
    for token in (child for block in blocks for child in block.children or ()):
        if not is_reference(href := unquote(str(token.attrs.get("href", "")))):
            continue
        if target := target_of(href):
            address, on_paper = target
            token.attrs = {"data-path": address.path, "href": prefix + str(address)[1:], "data-on-paper": on_paper}
        else:
            token.attrs = {}
            forms = "lesson:NAME, lesson:NAME/STEP, or preset:PAGE/NAME for a built-in preset"
            faults.append(f"the link to {href[:60]} leads nowhere; write {forms}")
    return faults


@lru_cache(maxsize=512)
def _typeset(source: str, prefix: str) -> tuple[str, tuple[str, ...]]:
    """Return Markdown as HTML for a server with this URL prefix, and the faults of its formulas and links."""
    formulas = _Formulas()

    def formula(latex: str, options: dict[str, Any]) -> str:
        return formulas.as_html(latex, options["display_mode"])

    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    parser.use(dollarmath_plugin, allow_labels=False, double_inline=True, renderer=formula)
    parser.inline.ruler.before("math_inline", "price", _price)
    blocks = parser.parse(source if "$" in source else unbroken(source))
    link_faults = _resolve_references(blocks, prefix)
    return parser.renderer.render(blocks, parser.options, {}), (*formulas.faults, *link_faults)


def markdown(source: str) -> Markup:
    """Return Markdown with formulas as an element. Any HTML in the source stays text."""
    return Markup("div", "markdown", _typeset(source, settings.url_prefix())[0])


def markdown_faults(source: str) -> tuple[str, ...]:
    """Return a sentence about each formula in some Markdown that cannot be set, and each link that leads nowhere."""
    return _typeset(source, settings.url_prefix())[1]


def without_references(source: str) -> str:
    """Return the HTML of a `Markup` in which each link to one of our pages has become its plain words."""
    return re.sub(r"<a data-path=[^>]*>(.*?)</a>", r"\1", source, flags=re.DOTALL)


def with_formulas(text: str) -> Markup:
    """Return a line as an element, in which the formulas between $ signs are set and all else stays text."""
    formulas = _Formulas()
    parts = enumerate(_SHORT_FORMULA.split(text))
    return Markup("span", "", "".join(formulas.as_html(part) if n % 2 else html.escape(part) for n, part in parts))
