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
  power_law_inputs: []
  groups:
  - site
  - pile
  curve: null
  axis: null
  classes: []
  columns:
    D:
      label: Diameter
      symbol: ''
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
      label_aliases: {}
      positive: false
      range:
      - 0.03
      - 6.0
      typical: null
      ceiling: null
      default: null
      derive: []
      formula: null
      also_as: null
      restates_target: false
    W:
      label: Ram weight
      symbol: ''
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
      label_aliases: {}
      positive: false
      range:
      - 0.5
      - 3000.0
      typical: null
      ceiling: null
      default: null
      derive: []
      formula: null
      also_as: mass
      restates_target: false
    H:
      label: Drop height
      symbol: ''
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
      label_aliases: {}
      positive: false
      range:
      - 0.03
      - 6.0
      typical: null
      ceiling: null
      default: null
      derive: []
      formula: null
      also_as: null
      restates_target: false
    S:
      label: Set per blow
      symbol: ''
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
      label_aliases: {}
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
      formula: null
      also_as: null
      restates_target: false
    L:
      label: Length
      symbol: ''
      unit: m
      aliases:
      - pile length
      - embedded length
      - embedment
      - embedment length
      - driven length
      aliases_needing_unit: []
      text: false
      label_aliases: {}
      positive: false
      range:
      - 0.5
      - 200.0
      typical: null
      ceiling: null
      default: null
      derive: []
      formula: null
      also_as: null
      restates_target: false
    Qu:
      label: Capacity
      symbol: ''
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
      label_aliases: {}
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
      formula: null
      also_as: mass
      restates_target: false
    Ep:
      label: Pile modulus
      symbol: ''
      unit: GPa
      aliases:
      - elastic modulus
      - Young's modulus
      - modulus
      aliases_needing_unit: []
      text: false
      label_aliases: {}
      positive: false
      range:
      - 3.0
      - 250.0
      typical: null
      ceiling: null
      default: null
      derive: []
      formula: null
      also_as: null
      restates_target: false
    A:
      label: Section area
      symbol: ''
      unit: m²
      aliases:
      - area
      - cross-section
      - cross-sectional area
      - pile area
      aliases_needing_unit: []
      text: false
      label_aliases: {}
      positive: false
      range:
      - 0.0005
      - 30.0
      typical: null
      ceiling: null
      default: null
      derive: []
      formula: null
      also_as: null
      restates_target: false
    EMX:
      label: Transferred energy
      symbol: ''
      unit: kN·m
      aliases:
      - measured energy
      - maximum transferred energy
      aliases_needing_unit: []
      text: false
      label_aliases: {}
      positive: true
      range:
      - 0.0
      - 5000.0
      typical: null
      ceiling: null
      default: null
      derive: []
      formula: null
      also_as: mass
      restates_target: false
    pile:
      label: ''
      symbol: ''
      unit: ''
      aliases:
      - pile id
      - pile no
      - pile number
      - pile name
      aliases_needing_unit: []
      text: true
      label_aliases: {}
      positive: false
      range: null
      typical: null
      ceiling: null
      default: null
      derive: []
      formula: null
      also_as: null
      restates_target: false
    site:
      label: ''
      symbol: ''
      unit: ''
      aliases:
      - site id
      - site name
      - project
      aliases_needing_unit: []
      text: true
      label_aliases: {}
      positive: false
      range: null
      typical: null
      ceiling: null
      default: null
      derive: []
      formula: null
      also_as: null
      restates_target: false
    region:
      label: ''
      symbol: ''
      unit: ''
      aliases:
      - country
      aliases_needing_unit: []
      text: true
      label_aliases: {}
      positive: false
      range: null
      typical: null
      ceiling: null
      default: null
      derive: []
      formula: null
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
    monotone:
      S: -1
      H: 1
  equations: {}
  design:
    sites:
    - site
    - W
    assumed:
      A:
        value: pi*D^2/4
        tolerance: 1.1
      Ep:
        value: '30'
        tolerance: 1.65
    limits:
      The mean stress in MPa: Qu/(pi*D^2/4)/1000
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
  caveats: ''
  downloads: []
  path: pile_synthetic.csv
  target: null
  features: null
  group: null
  curve: null
  task: null
  positive_class: null
  derived_columns: {}
  filter: null
  within: null
  columns: {}
  units: {}
  replace: {}
  categorical: []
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
  target_transform: none
model:
  name: modified_danish
  about: The Danish formula with the measured energy EMX
  learner: modified_danish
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
  min_set_mm: 0.0
  factor: 1.0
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
  path: null
  folds_from: null
  metric: null
  breakdown: null
  learning_curve: false
seed: 0
out: pile_modified_danish
n_jobs: 1
device: cpu
explain: false
figures: false
label: null
study: null
config_dir: null
invocation:
  command: geoexp case=pile data.path=pile_synthetic.csv model=modified_danish evaluation.folds=2
    evaluation.inner_folds=2 figures=false n_jobs=1 out=pile_modified_danish
  working_directory: /project
