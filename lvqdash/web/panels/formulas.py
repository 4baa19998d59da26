"""The cards that explain the present rule and the free energy, in words and formulas."""

from dash import html

from lvqdash.rules import Rule
from lvqdash.web.framework.markup import markdown

_STEP = r"""Each example $\xi$ moves every prototype $S$ by

$$
\Delta w_S = \frac{\eta}{N}\, f_S\, (\xi - w_S), \qquad d_S = (\xi - w_S)^2
$$

where $w_S$ is its position, $\eta$ the learning rate, $N$ the dimension and $d_S$ its squared distance from the
example. The rule sets the strength $f_S$.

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

Here $B_\sigma$ is the direction of cluster $\sigma$, $p_\sigma$ its prior and $v_\sigma$ its variance, $\alpha$ is the
time, and $\langle \dots \rangle$ a mean over the examples. The term in $\eta^2$ is the noise of single examples, and
goes in the limit $\eta \to 0$. Drift $c$ and weight decay $\gamma$ add $-(c + \gamma) R$ and $-2 \gamma Q$.
"""
_METRIC_STEP = r"""Each example $\xi$ moves the part of every prototype $S$ that lies in the group of features $g$ by

$$
\Delta w^g_S = \frac{\eta}{N}\, f_S\, \Lambda_g\, (\xi^g - w^g_S)
$$

$$
d_S = \sum_g \Lambda_g\, (\xi^g - w^g_S)^2
$$

where $\eta$ is the learning rate, $N$ the dimension and $d_S$ the squared distance. The relevances $\Lambda_g$ weigh
the groups in it, and are learned too:

$$
\Delta \ln \Lambda_g = -\frac{2 \rho \eta}{N \psi_g} \sum_S f_S\, (\xi^g - w^g_S)^2
$$

to first order in $1/N$, where $\psi_g$ is the group's share of the features. They are then rescaled to the mean
$\sum_g \psi_g \Lambda_g = 1$. The rule sets the strength $f_S$.

"""
_GROUPS_FLOW = r"""Each group of features $g$ has its own overlaps $R^g_{S\sigma} = w^g_S \cdot B^g_\sigma$ and
$Q^g_{ST} = w^g_S \cdot w^g_T$, which sum to $R$ and $Q$. For $N \to \infty$ they follow

$$
\frac{dR^g_{S\tau}}{d\alpha} = \eta \Lambda_g \left\langle f_S\, (B^g_\tau \cdot \xi - R^g_{S\tau}) \right\rangle
$$

$$
\begin{aligned} \frac{dQ^g_{ST}}{d\alpha} = {} & \eta \Lambda_g \left\langle f_S\, (w^g_T \cdot \xi - Q^g_{ST})
\right\rangle \\ & + \eta \Lambda_g \left\langle f_T\, (w^g_S \cdot \xi - Q^g_{ST}) \right\rangle \\
& + \eta^2 \Lambda_g^2\, \psi_g \sum_\sigma p_\sigma u_g v_\sigma \langle f_S f_T \rangle_\sigma \end{aligned}
$$

Here $B_\sigma$ is the direction of cluster $\sigma$ and $p_\sigma$ its prior. The group holds the share $\psi_g$ of the
features, in which the cluster has the variance $u_g v_\sigma$. $\alpha$ is the time, and $\langle \dots \rangle$ a mean
over the examples. Drift $c$ and weight decay $\gamma$ add $-(c + \gamma) R^g$ and $-2 \gamma Q^g$.
"""
_WITHOUT_METRIC = r"No metric is learned, so every relevance $\Lambda_g$ is 1."
_METRIC_FLOW = r"""The relevances follow

$$
\frac{d \ln \Lambda_g}{d\alpha} = 2 \rho \eta \left( \frac{P_g}{\psi_g} - \sum_h \Lambda_h P_h \right)
$$

$$
P_g = -\sum_S \left\langle f_S\, (\xi^g - w^g_S)^2 \right\rangle
$$
"""


def prose_card(title: str, text: str) -> html.Section:
    """Return a card with a title and some Markdown."""
    return html.Section([html.H2(title), markdown(text)], className="card prose", tabIndex=0)


def strength_in_formulas(rule: Rule) -> str:
    """Return the Markdown on a rule's f, and on the cost that it descends."""
    text = f"{rule.summary} {rule.notation}\n\n$$\n{rule.formula}\n$$\n\n"
    return text + f"This is gradient descent on the cost ${rule.cost_formula}$.\n\n" if rule.cost_formula else text


def rule_in_formulas(rule: Rule, has_groups: bool = False, learns_relevances: bool = False) -> list[html.Section]:
    """Return the cards about a rule's step, and about the equations that follow from it."""
    step = _METRIC_STEP if learns_relevances else _STEP
    flow = f"{_GROUPS_FLOW}\n{_METRIC_FLOW if learns_relevances else _WITHOUT_METRIC}" if has_groups else _FLOW
    text = step + strength_in_formulas(rule)
    if rule.normalised:
        text += r"In Sato and Yamada's form, $v_G$ becomes $v_G\, v_\sigma / \sum p\, v$ in cluster $\sigma$."
        text += " Here $v$ is the mean variance over the features." if has_groups else ""
    return [prose_card(rule.long_title(), text), prose_card("From one step to a learning curve", flow)]


_FREE_ENERGY = r"""Training on $P$ stored examples at the temperature $1/\beta$ lowers the sum of their costs

$$
e = \sum_k g(\mathrm{rank}_k) \left( \tfrac12 Q_{kk} - w_k \cdot \xi \right),
\qquad g \propto e^{-\mathrm{rank}/\lambda}
$$

For $N \to \infty$ and $\beta \to 0$ the prototypes are found in the valleys, or minima, of the free energy

$$
f = \tilde\alpha \langle e \rangle - \tfrac12 \ln \det C, \qquad C = Q - R\, T^{+} R^{\mathsf T}
$$

where $\tilde\alpha = \beta P / N$. $R$ holds the dot products of the prototypes $w_k$ with the clusters' directions
$B$, $Q$ those among the prototypes, and $T$ those among the directions; $\xi$ is an example. The first term rewards
fitting the data. The second is the entropy: the room that the prototypes have outside the clusters' plane, span($B$).
For $\beta > 0$ the annealed approximation puts
$-\ln \langle \exp(-\beta e) \rangle / \beta$ in place of $\langle e \rangle$.
"""
_READING = r"""Each point of the **landscape** is the least $f$ that is possible there. $u_k$ is the position of
prototype $k$ along the line between two centres, and $\sqrt{C_{kk}}$ its distance from the clusters' plane.

The **specialisation** $\Delta$ is the largest $|R_{S\sigma} - R_{T\sigma}|$. It is 0 until the clusters are detected.

The **quantisation error** $E$ is $\langle e \rangle$ at $\lambda = 0$, so it compares rules fairly.

In a **gradual change**, or continuous transition, one valley grows out of another: it may split, or join its mirror.
In a **jump**, or first-order transition, another valley becomes the lowest; both exist between the two **spinodals**.

At $\lambda = 0$ a prototype that never wins can **run away** and lower $f$ without bound, so even the lowest
valley is only metastable.
"""


def free_energy_in_formulas() -> list[html.Section]:
    """Return the cards about the free energy, and about reading its plots."""
    return [prose_card("The free energy", _FREE_ENERGY), prose_card("Reading the plots", _READING)]
