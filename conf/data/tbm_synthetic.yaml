name: tbm_synthetic
about: Synthetic, for trying the tbm case; it backs no claim of accuracy
case: tbm
synthetic: true
