"""The learning rules, one to a module."""

from lvqdash.rules import glvq, lfm, lvq1, lvq21, lvq_plus, ng, rslvq, vq

RULES = {
    module.RULE.name: module.RULE
    for module in (
        lvq1,
        lvq_plus,
        lvq21,
        lfm,
        glvq,
        rslvq,
        vq,
        ng,
    )
}
