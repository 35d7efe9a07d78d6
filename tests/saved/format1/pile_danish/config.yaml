case:
  name: pile
  about: Ultimate capacity of driven piles from driving records
  task: regression
  target: Qu
  inputs:
  - D
  - W
  - H
  - S
  - L
  groups:
  - site
  - pile
  curve: null
  axis: null
  classes: []
  columns:
    D:
      label: Diameter
      unit: m
      aliases:
      - pile diameter
      - dia
      - diam
      - Ø
      - width
      - pile width
      aliases_needing_unit: []
      text: false
      positive: false
      range:
      - 0.03
      - 6.0
      typical: null
      ceiling: null
      default: null
      derive: []
      also_as: null
      restates_target: false
    W:
      label: Ram weight
      unit: kN
      aliases:
      - hammer weight
      - weight of hammer
      - weight of ram
      - Wr
      - WM
      aliases_needing_unit:
      - ram mass
      - hammer mass
      - ram
      - hammer
      text: false
      positive: false
      range:
      - 0.5
      - 3000.0
      typical: null
      ceiling: null
      default: null
      derive: []
      also_as: mass
      restates_target: false
    H:
      label: Drop height
      unit: m
      aliases:
      - drop
      - stroke
      - hammer drop
      - hammer drop height
      - fall height
      - height of fall
      - ram stroke
      - height
      aliases_needing_unit: []
      text: false
      positive: false
      range:
      - 0.03
      - 6.0
      typical: null
      ceiling: null
      default: null
      derive: []
      also_as: null
      restates_target: false
    S:
      label: Set per blow
      unit: mm
      aliases:
      - set
      - permanent set
      - final set
      - penetration per blow
      - permanent penetration
      - penetration
      aliases_needing_unit: []
      text: false
      positive: false
      range:
      - 0.0
      - 300.0
      typical:
      - 0.08
      - 60.0
      ceiling: null
      default: null
      derive: []
      also_as: null
      restates_target: false
    L:
      label: Length
      unit: m
      aliases:
      - pile length
      - embedded length
      - embedment
      - embedment length
      - driven length
      aliases_needing_unit: []
      text: false
      positive: false
      range:
      - 0.5
      - 200.0
      typical: null
      ceiling: null
      default: null
      derive: []
      also_as: null
      restates_target: false
    Qu:
      label: Capacity
      unit: kN
      aliases:
      - ultimate capacity
      - bearing capacity
      - ultimate bearing capacity
      - pile capacity
      - measured capacity
      - ultimate load
      - UBC
      - Qult
      - Qlim
      - Ru
      - QM
      aliases_needing_unit: []
      text: false
      positive: true
      range:
      - 0.0
      - 200000.0
      typical:
      - 60.0
      - 60000.0
      ceiling: null
      default: null
      derive: []
      also_as: mass
      restates_target: false
    Ep:
      label: Pile modulus
      unit: GPa
      aliases:
      - elastic modulus
      - Young's modulus
      - modulus
      aliases_needing_unit: []
      text: false
      positive: false
      range:
      - 3.0
      - 250.0
      typical: null
      ceiling: null
      default: null
      derive: []
      also_as: null
      restates_target: false
    A:
      label: Section area
      unit: m²
      aliases:
      - area
      - cross-section
      - cross-sectional area
      - pile area
      aliases_needing_unit: []
      text: false
      positive: false
      range:
      - 0.0005
      - 30.0
      typical: null
      ceiling: null
      default: null
      derive: []
      also_as: null
      restates_target: false
    EMX:
      label: Transferred energy
      unit: kN·m
      aliases:
      - measured energy
      - maximum transferred energy
      aliases_needing_unit: []
      text: false
      positive: true
      range:
      - 0.0
      - 5000.0
      typical: null
      ceiling: null
      default: null
      derive: []
      also_as: mass
      restates_target: false
    pile:
      label: ''
      unit: ''
      aliases:
      - pile id
      - pile no
      - pile number
      - pile name
      aliases_needing_unit: []
      text: true
      positive: false
      range: null
      typical: null
      ceiling: null
      default: null
      derive: []
      also_as: null
      restates_target: false
    site:
      label: ''
      unit: ''
      aliases:
      - site id
      - site name
      - project
      aliases_needing_unit: []
      text: true
      positive: false
      range: null
      typical: null
      ceiling: null
      default: null
      derive: []
      also_as: null
      restates_target: false
    region:
      label: ''
      unit: ''
      aliases:
      - country
      aliases_needing_unit: []
      text: true
      positive: false
      range: null
      typical: null
      ceiling: null
      default: null
      derive: []
      also_as: null
      restates_target: false
  physics:
    terms:
    - W: 1.0
      H: 1.0
    - D: 1.0
      L: 1.0
    features:
    - danish
    members: []
    monotone: {}
  design:
    sites:
    - site
    - W
    beta: 2.33
    dead_to_live: 2.0
    dead_factor: 1.25
    live_factor: 1.75
    dead_bias: 1.05
    live_bias: 1.15
    dead_cov: 0.1
    live_cov: 0.2
  extras: null
  layers: null
data:
  name: null
  about: ''
  case: null
  synthetic: false
  credit: ''
  downloads: []
  path: pile_synthetic.csv
  target: null
  features: null
  group: null
  curve: null
  task: null
  columns: {}
  sheet: null
  header: null
  decimal: null
  encoding: null
prepare:
  impute: median
  imputations: 5
  outliers: keep
  fence: 1.5
  select_p: null
model:
  name: danish
  about: The Danish driving formula
  learner: danish
  pca: false
  class_weight: null
  search: hyperparameters
  space: {}
  compare: {}
  search_rows: 2000
  budget:
    population: 8
    iterations: 5
  calibrate: true
  efficiency: 0.7
optimizer:
  name: none
  about: The model's settings as given
  population: null
  iterations: null
  cognitive: 1.49445
  social: 1.49445
  replaced: null
  crossover: 0.9
  mutation: 0.2
evaluation:
  name: kfold
  about: Grouped k-fold cross-validation
  folds: 2
  inner_folds: 2
  repeats: 1
  test_size: 0.2
  validation_size: 0.0
  unseen_size: 0.0
  column: null
  stratify: true
  intervals: true
  random_split: false
seed: 0
out: pile_danish
n_jobs: 1
device: cpu
explain: false
label: null
study: null
config_dir: null
