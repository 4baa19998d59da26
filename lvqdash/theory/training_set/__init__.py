"""Two prototypes on a stored training set, in the replica-symmetric theory.

There are P = αN stored examples. The prototypes sit at the minimum of a cost E, or follow exp(−βPE) at a finite inverse
temperature β. `docs/model.md` has the equations in full. Their symbols are used here and in the solvers:

    m, u: the middle (w₁ + w₂)/2 of the prototypes, and half their difference (w₁ − w₂)/2
    x: an example's margin u·ξ − b = (d₂ − d₁)/4, where b = m·u
    V(x): the part of an example's cost that depends on its margin
    a, c: a is 1 for VQ and Neural Gas and 0 for a supervised cost, and c = a + 2κ for the weight decay κ
    t: the sharpness of V(x) = −t|x| for VQ and Neural Gas, which is 1 for VQ
    U, q: U = u², and q is the overlap of the u of two trainings on the same set, which is the frozen part of U
    χ: how far u gives way to one example, so that U = q + χ/β
    ρ, y: the part of u in span(B), and y = q − ρ², the frozen part outside it
    D: the multiplier that holds b = m·u, which draws m along u by D/c

`averages` integrates over one cluster, `equations` solves for the unknowns, and `state` interprets a solution.
"""
