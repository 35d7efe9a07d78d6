name: bevameter_synthetic
about: Synthetic, for trying the bevameter case; it backs no claim of accuracy
case: bevameter
synthetic: true
