"""A rule's averages over one Gaussian cluster, which both theories rest on."""
