"""The approximate theory of a learned matrix (GMLVQ: Schneider, Biehl and Hammer 2009), at a finite N.

With Λ = ΩᵀΩ and x_S = ξ − w_S, the distances are d_S = x_Sᵀ Λ x_S, and an example makes the steps

    Δw_S = (η/N) f_S Λ x_S          ΔΩ = −(ρη/N) Ω Σ_S f_S x_S x_Sᵀ

after which Ω is rescaled to tr Λ = N. Each cluster is a Gaussian with its own mean and full covariance. The theory
follows the mean of the prototypes over all runs, their covariance, and Ω. It is an approximation, since it takes the
projections of an example on the prototypes as Gaussian, and neglects the fluctuations of Ω.

`state` has the layout of what is followed, `flow` its equations, and `integrate` their solution.
"""
