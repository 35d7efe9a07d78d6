name: pile_synthetic
about: Synthetic, for trying the pile case; it backs no claim of accuracy
case: pile
synthetic: true
