name: swcc_synthetic
about: Synthetic, for trying the swcc case; it backs no claim of accuracy
case: swcc
synthetic: true
