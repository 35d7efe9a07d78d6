name: pressuremeter_synthetic
about: Synthetic, for trying the pressuremeter case; it backs no claim of accuracy
case: pressuremeter
synthetic: true
