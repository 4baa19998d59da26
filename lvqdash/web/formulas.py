"""The active rule, in words and formulas."""

from dash import dcc, html

from lvqdash.scenario.learner import Rule

_STEP = r"""Each example $\xi$ moves every prototype $S$ by

$$
\Delta w_S = \frac{\eta}{N}\, f_S\, (\xi - w_S), \qquad d_S = (\xi - w_S)^2
$$

"""
_FLOW = r"""For $N \to \infty$ the overlaps $R_{S\sigma} = w_S \cdot B_\sigma$ and $Q_{ST} = w_S \cdot w_T$ follow

$$
\frac{dR_{S\tau}}{d\alpha} = \eta \left\langle f_S\, (B_\tau \cdot \xi - R_{S\tau}) \right\rangle
$$

$$
\begin{aligned} \frac{dQ_{ST}}{d\alpha} = {} & \eta \left\langle f_S\, (w_T \cdot \xi - Q_{ST}) +
f_T\, (w_S \cdot \xi - Q_{ST}) \right\rangle \\ & + \eta^2 \sum_\sigma p_\sigma v_\sigma
\langle f_S f_T \rangle_\sigma \end{aligned}
$$

The term in $\eta^2$ is the noise of single examples, and goes in the limit $\eta \to 0$. Drift $c$ and weight decay
$\gamma$ add $-(c + \gamma) R$ and $-2 \gamma Q$.
"""


def prose_card(title: str, markdown: str) -> html.Section:
    return html.Section([html.H2(title), dcc.Markdown(markdown, mathjax=True)], className="card prose", tabIndex=0)


def rule_in_formulas(rule: Rule) -> list[html.Section]:
    definition = rule.definition
    text = f"{_STEP}{definition.summary}\n\n$$\n{definition.formula}\n$$\n\n"
    if definition.cost:
        text += f"This is gradient descent on the cost ${definition.cost}$.\n\n"
    if rule.normalised:
        text += r"In Sato and Yamada's form, $v_G$ becomes $v_G\, v_\sigma / \sum p\, v$ in cluster $\sigma$."
    return [prose_card(rule.title, text), prose_card("From one step to a learning curve", _FLOW)]
