"""The theory for N → ∞: arrays in, arrays out."""
