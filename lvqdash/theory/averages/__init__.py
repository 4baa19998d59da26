"""A rule's averages over one Gaussian cluster, which the on-line theory and the equilibrium both rest on.

A rule moves the prototype w_S towards an example ξ with the strength f_S, which depends on the squared distances
d_S = (ξ − w_S)². As these differ only through the projections h_S = w_S·ξ, which are Gaussian, the averages of f are
Gaussian integrals. Start at `moments.averages`, which chooses the kernel for a rule.

The kernels of this package share these arguments, for K prototypes:
    v: The variance of the cluster.
    m: The mean of each d_S − ξ² in the cluster, with the shape [prototype].
    D: The squared distances D_ST = |w_S − w_T|², with the shape [prototype, prototype].
    edges: The rule's regions, with the shape [region, edge, 2]. An edge (near, far) is the condition that its gap
        z = d_far − d_near is positive, and a region is where all its edges hold. Unused edges are −1.
    values: The f of each region, with the shape [region, prototype], unless a kernel says otherwise.
    A: It receives ⟨f_S⟩, and has the shape [prototype].
    G: It receives ⟨∂f_S/∂h_U⟩, and has the shape [prototype, prototype].
    N: It receives ⟨f_S f_T⟩, and has the shape [prototype, prototype].

`tables` makes `edges` and `values` from a rule. φ and Φ are the standard normal density and distribution function.
"""
