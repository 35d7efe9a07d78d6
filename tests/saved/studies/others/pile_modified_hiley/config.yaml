case:
  about: Ultimate capacity of driven piles from driving records
  columns:
    A:
      aliases: [area, cross-section, cross-sectional area, pile area]
      label: Section area
      range: [0.0005, 30.0]
      unit: m²
    D:
      aliases: [pile diameter, dia, diam, Ø, width, pile width]
      label: Diameter
      range: [0.03, 6.0]
      unit: m
    EMX:
      aliases: [measured energy, maximum transferred energy]
      also_as: mass
      label: Transferred energy
      positive: true
      range: [0.0, 5000.0]
      unit: kN·m
    Ep:
      aliases: [elastic modulus, Young's modulus, modulus]
      label: Pile modulus
      range: [3.0, 250.0]
      unit: GPa
    H:
      aliases: [drop, stroke, hammer drop, hammer drop height, fall height, height of fall, ram stroke, height]
      label: Drop height
      range: [0.03, 6.0]
      unit: m
    L:
      aliases: [pile length, embedded length, embedment, embedment length, driven length]
      label: Length
      range: [0.5, 200.0]
      unit: m
    Qu:
      aliases: [ultimate capacity, bearing capacity, ultimate bearing capacity, pile capacity, measured capacity, ultimate load, UBC, Qult, Qlim, Ru, QM]
      also_as: mass
      label: Capacity
      positive: true
      range: [0.0, 200000.0]
      typical: [60.0, 60000.0]
      unit: kN
    S:
      aliases: [set, permanent set, final set, penetration per blow, permanent penetration, penetration]
      label: Set per blow
      range: [0.0, 300.0]
      typical: [0.08, 60.0]
      unit: mm
    W:
      aliases: [hammer weight, weight of hammer, weight of ram, Wr, WM]
      aliases_needing_unit: [ram mass, hammer mass, ram, hammer]
      also_as: mass
      label: Ram weight
      range: [0.5, 3000.0]
      unit: kN
    pile:
      aliases: [pile id, pile no, pile number, pile name]
      text: true
    region:
      aliases: [country]
      text: true
    site:
      aliases: [site id, site name, project]
      text: true
  design:
    assumed:
      A: {tolerance: 1.1, value: pi*D^2/4}
      Ep: {tolerance: 1.65, value: '30'}
    limits: {The mean stress in MPa: Qu/(pi*D^2/4)/1000}
    sites: [site, W]
  groups: [site, pile]
  inputs: [D, W, H, S, L]
  name: pile
  physics:
    features: [danish]
    monotone: {H: 1, S: -1}
    terms:
    - {H: 1.0, W: 1.0}
    - {D: 1.0, L: 1.0}
  target: Qu
  task: regression
data: {about: 'Synthetic, for trying the pile case; it backs no claim of accuracy', case: pile, name: pile_synthetic, synthetic: true}
evaluation: {about: One grouped split into training and test rows, inner_folds: 2, intervals: false, name: holdout, stratify: 'region?'}
label: modified_hiley
model: {about: Hiley's formula with the measured energy EMX, calibrate: false, compression_mm: 15.0, learner: modified_hiley, min_set_mm: 0.0, name: modified_hiley}
optimizer: {about: The model's settings as given, iterations: 3, name: none, population: 10}
prepare: {outliers: drop}
seed: 3659418059
