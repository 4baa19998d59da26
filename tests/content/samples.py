"""Small lessons, as the text of their files."""


def step(lines="", sliders=("eta",)):
    return f"""
[[steps]]
title = "Step"
text = "Look."
plots = ["curve"]
sliders = {list(sliders)}
scenario.clusters = [{{ p = 0.5 }}, {{ p = 0.5 }}]
scenario.rule = 'lvq1'
scenario.eta = 1
scenario.alpha_max = 5
{lines}
"""


def lesson(*steps):
    return 'title = "Week"\n' + "".join(steps)


CHOICE = step("question = 'Which, \"then\"?'\nchoices = ['$\\eta^2$', '=2; or not']\ncorrect = 1\nanswer = 'So.'")
NUMBER = step("question = 'How large?'\nnumber = { of = 'best_linear_error', tolerance = 0.005 }")
