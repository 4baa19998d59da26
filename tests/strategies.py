"""Scenarios from the whole range of the sliders, with their ends drawn often."""

import math

import numpy as np
from hypothesis import strategies as st

from lvqdash import Dynamics, Rule
from lvqdash.rules import RULES_WITH_THEORY
from lvqdash.schema.parameters import parameters_of


def slider(key, model=Dynamics):
    parameter = parameters_of(model)[key]
    low, high = parameter.slider
    if parameter.whole:
        return st.integers(low, high)
    shares = st.integers(0, 200).map(lambda position: position / 200)
    inside = shares.map(
        lambda x: low + x * (high - low) if parameter.step else math.exp(math.log(low) + x * math.log(high / low))
    )
    stops = [low, high, *[0] * parameter.zero, *[None] * parameter.unlimited]
    return st.one_of(inside.map(lambda x: float(f"{x:.3g}")), inside, st.sampled_from(stops))


@st.composite
def data(draw, classes=2, most=12):
    M = draw(st.one_of(st.just(classes), st.integers(classes, most)))
    weights = np.array([draw(slider("clusters.*.p")) for _ in range(M)])
    clusters = [
        {"p": p, "v": draw(slider("clusters.*.v")), "ell": draw(slider("clusters.*.ell")), "label": sigma % classes + 1}
        for sigma, p in enumerate((weights / weights.sum()).tolist())
    ]
    if draw(st.booleans()):
        return {"clusters": clusters}
    # Fewer dimensions than clusters make T singular.
    B = np.random.default_rng(draw(st.integers(0, 999))).standard_normal((M, draw(st.integers(1, M))))
    B /= np.linalg.norm(B, axis=1, keepdims=True)
    return {"clusters": clusters, "overlaps": (B @ B.T).tolist()}


@st.composite
def step_rules(draw, most_edges=8):
    edges = sorted(draw(st.sets(st.integers(-100, 100), max_size=most_edges)))
    heights = st.lists(st.integers(-20, 20), min_size=2 * len(edges) + 2, max_size=2 * len(edges) + 2).filter(any)
    right, wrong = (np.reshape(draw(heights), (2, -1)) / 20).tolist()
    return {"name": "steps", "edges": [edge / 10 for edge in edges], "right": right, "wrong": wrong}


@st.composite
def noisy_learners(draw):
    """Learners whose second group of features is set by its three sliders, with a metric where the rule allows one."""
    fields = draw(learners(most_clusters=4))
    share, variance, signal = (draw(slider(f"features.*.{key}")) for key in ("share", "variance", "signal"))
    share = min(max(share, 0.01), 0.99)
    noisy = {"share": share, "variance": variance, "signal": signal}
    fields["features"] = [{"share": 1 - share, "signal": 1 - signal}, noisy]
    can_learn = Rule.read(fields["rule"]).can_learn_metric
    return fields | {"metric_rate": draw(slider("metric_rate")) if can_learn else 0}


@st.composite
def learners(draw, counts=(2, 3), most_clusters=12):
    K, name = draw(st.sampled_from(counts)), draw(st.sampled_from(list(RULES_WITH_THEORY)))
    classes = draw(st.integers(2, min(K, most_clusters)))
    fields = draw(data(classes, most_clusters))
    parameter = RULES_WITH_THEORY[name].parameter_key
    fields["rule"] = {"name": name} | ({parameter: draw(slider(f"rule.{parameter}"))} if parameter else {})
    fields["rule"] = draw(step_rules()) if RULES_WITH_THEORY[name].is_own else fields["rule"]
    fields["prototypes"] = draw(st.permutations([S % classes + 1 for S in range(K)]))
    fields["init"] = {key: draw(slider(f"init.{key}")) for key in ("off_plane", "asymmetry")}
    if draw(st.booleans()):
        M = len(fields["clusters"])
        weights = np.random.default_rng(draw(st.integers(0, 999))).uniform(-3, 3, (K, M)) / math.sqrt(M)
        fields["init"]["R"] = (weights @ fields.get("overlaps", np.eye(M))).tolist()
    keys = ["eta", "alpha_max", *draw(st.sampled_from([(), (), ("drift", "weight_decay")]))]
    return fields | {key: draw(slider(key)) for key in keys}
