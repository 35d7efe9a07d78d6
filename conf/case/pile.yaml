name: pile
about: Ultimate capacity of driven piles from driving records
task: regression
target: Qu
inputs: [D, W, H, S, L]
groups: [site, pile]
columns:
  D: {label: Diameter, unit: m, range: [0.03, 6], aliases: [pile diameter, dia, diam, Ø, width, pile width]}
  W:
    label: Ram weight
    unit: kN
    also_as: mass
    range: [0.5, 3000]
    aliases: [hammer weight, weight of hammer, weight of ram, Wr, WM]
    aliases_needing_unit: [ram mass, hammer mass, ram, hammer]
  H:
    label: Drop height
    unit: m
    range: [0.03, 6]
    aliases: [drop, stroke, hammer drop, hammer drop height, fall height, height of fall, ram stroke, height]
  S:
    label: Set per blow
    unit: mm
    range: [0, 300]
    typical: [0.08, 60]
    aliases: [set, permanent set, final set, penetration per blow, permanent penetration, penetration]
  L:
    label: Length
    unit: m
    range: [0.5, 200]
    aliases: [pile length, embedded length, embedment, embedment length, driven length]
  Qu:
    label: Capacity
    unit: kN
    also_as: mass
    positive: true
    range: [0, 200000]
    typical: [60, 60000]
    aliases: [ultimate capacity, bearing capacity, ultimate bearing capacity, pile capacity, measured capacity, ultimate load, UBC, Qult, Qlim, Ru, QM]
  Ep: {label: Pile modulus, unit: GPa, range: [3, 250], aliases: [elastic modulus, Young's modulus, modulus]}
  A: {label: Section area, unit: m², range: [0.0005, 30], aliases: [area, cross-section, cross-sectional area, pile area]}
  EMX: {label: Transferred energy, unit: kN·m, also_as: mass, positive: true, range: [0, 5000], aliases: [measured energy, maximum transferred energy]}
  pile: {text: true, aliases: [pile id, pile no, pile number, pile name]}
  site: {text: true, aliases: [site id, site name, project]}
  region: {text: true, aliases: [country]}
physics:
  terms:
    - {W: 1, H: 1}
    - {D: 1, L: 1}
  features: [danish]
  monotone: {S: -1, H: 1}
design:
  # Where the table names no sites, piles driven by one ram stand in for a site.
  sites: [site, W]
  # A pile without A and Ep is solid, round and of concrete.
  assumed:
    A: {value: pi*D^2/4, tolerance: 1.1}
    Ep: {value: "30", tolerance: 1.65}
  limits:
    The mean stress in MPa: Qu/(pi*D^2/4)/1000
