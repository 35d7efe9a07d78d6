case:
  name: tbm
  about: Rock mass class from rock properties and tunnel-boring records
  task: classification
  target: rock_class
  inputs:
  - UCS
  - BTS
  - Kv
  - CAI
  - E0
  - mu
  - PR
  - RPM
  - TF
  power_law_inputs: []
  groups:
  - stretch
  curve: null
  axis: null
  classes:
  - I
  - II
  - III
  - IV
  - V
  - VI
  columns:
    UCS:
      label: Uniaxial compressive strength
      symbol: ''
      unit: MPa
      aliases:
      - σc
      - Rc
      - compressive strength
      - unconfined compressive strength
      aliases_needing_unit: []
      text: false
      label_aliases: {}
      positive: false
      range:
      - 0.0
      - 600.0
      typical: null
      ceiling: null
      default: null
      derive: []
      formula: null
      also_as: null
      restates_target: false
    BTS:
      label: Brazilian tensile strength
      symbol: ''
      unit: MPa
      aliases:
      - σt
      - tensile strength
      aliases_needing_unit: []
      text: false
      label_aliases: {}
      positive: false
      range:
      - 0.0
      - 60.0
      typical: null
      ceiling: null
      default: null
      derive: []
      formula: null
      also_as: null
      restates_target: false
    Kv:
      label: Integrity index
      symbol: ''
      unit: ''
      aliases:
      - rock integrity index
      - intactness index
      aliases_needing_unit: []
      text: false
      label_aliases: {}
      positive: false
      range:
      - 0.0
      - 1.0
      typical: null
      ceiling: null
      default: null
      derive: []
      formula: null
      also_as: null
      restates_target: false
    CAI:
      label: Cerchar abrasivity index
      symbol: ''
      unit: ''
      aliases:
      - abrasivity
      - abrasivity index
      aliases_needing_unit: []
      text: false
      label_aliases: {}
      positive: false
      range:
      - 0.0
      - 10.0
      typical: null
      ceiling: null
      default: null
      derive: []
      formula: null
      also_as: null
      restates_target: false
    E0:
      label: Deformation modulus
      symbol: ''
      unit: GPa
      aliases: []
      aliases_needing_unit: []
      text: false
      label_aliases: {}
      positive: false
      range:
      - 0.0
      - 200.0
      typical: null
      ceiling: null
      default: null
      derive: []
      formula: null
      also_as: null
      restates_target: false
    mu:
      label: Poisson's ratio
      symbol: ''
      unit: ''
      aliases:
      - μ
      - ν
      - nu
      - poisson ratio
      aliases_needing_unit: []
      text: false
      label_aliases: {}
      positive: false
      range:
      - 0.0
      - 0.5
      typical: null
      ceiling: null
      default: null
      derive: []
      formula: null
      also_as: null
      restates_target: false
    PR:
      label: Penetration rate
      symbol: ''
      unit: mm/min
      aliases:
      - net tunneling rate
      - net tunnelling rate
      - advance rate
      aliases_needing_unit: []
      text: false
      label_aliases: {}
      positive: false
      range:
      - 0.0
      - 500.0
      typical: null
      ceiling: null
      default: null
      derive: []
      formula: null
      also_as: null
      restates_target: false
    RPM:
      label: Cutterhead speed
      symbol: ''
      unit: rpm
      aliases:
      - rotation speed
      - rotational speed
      aliases_needing_unit: []
      text: false
      label_aliases: {}
      positive: false
      range:
      - 0.0
      - 40.0
      typical: null
      ceiling: null
      default: null
      derive: []
      formula: null
      also_as: null
      restates_target: false
    TF:
      label: Thrust
      symbol: ''
      unit: kN
      aliases:
      - thrust force
      - cutterhead thrust
      - total thrust
      aliases_needing_unit: []
      text: false
      label_aliases: {}
      positive: false
      range:
      - 0.0
      - 300000.0
      typical:
      - 200.0
      - 300000.0
      ceiling: null
      default: null
      derive: []
      formula: null
      also_as: mass
      restates_target: false
    torque:
      label: Cutterhead torque
      symbol: ''
      unit: kN·m
      aliases: []
      aliases_needing_unit: []
      text: false
      label_aliases: {}
      positive: false
      range:
      - 0.0
      - 100000.0
      typical: null
      ceiling: null
      default: null
      derive: []
      formula: null
      also_as: mass
      restates_target: false
    p:
      label: Penetration per revolution
      symbol: ''
      unit: mm
      aliases:
      - penetration
      aliases_needing_unit: []
      text: false
      label_aliases: {}
      positive: false
      range:
      - 0.0
      - 200.0
      typical: null
      ceiling: null
      default: null
      derive: []
      formula: null
      also_as: null
      restates_target: false
    rock_class:
      label: Rock class
      symbol: ''
      unit: ''
      aliases:
      - class
      - rock mass class
      - rock mass classification
      - rock grade
      - grade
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
    stretch:
      label: ''
      symbol: ''
      unit: ''
      aliases: []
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
    lithology:
      label: ''
      symbol: ''
      unit: ''
      aliases:
      - rock type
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
    - TF: 1.0
      RPM: 1.0
      PR: -1.0
    - torque: 1.0
      RPM: 1.0
      PR: -1.0
    features: []
    members: []
    monotone: {}
  equations: {}
  design: null
  extras: tbm
  layers: null
data:
  name: null
  about: ''
  case: null
  synthetic: false
  credit: ''
  caveats: ''
  downloads: []
  path: tbm_synthetic.csv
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
  name: lstm
  about: Long short-term memory net that reads one row's inputs as a sequence
  learner: recurrent
  pca: false
  class_weight: balanced
  search: hyperparameters
  space:
    layers:
      low: 1.0
      high: 2.0
      integer: true
      log: false
      choices: []
      stage: 1
  compare: {}
  search_rows: 2000
  budget:
    population: 3
    iterations: 2
  scaling: unskewed
  target: unskewed
  layers: 1
  epochs: 10
  batch: 100
  learning_rate: 0.01
  rate_drop: 0.2
  gradient_clip: 1.0
  stop_early: true
  cell: lstm
  units: 4
  dense: 4
  dropout: 0.2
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
out: tbm_lstm
n_jobs: 1
device: cpu
explain: false
figures: false
label: null
study: null
config_dir: null
invocation:
  command: geoexp case=tbm data.path=tbm_synthetic.csv model=lstm model.units=4 model.epochs=10
    model.class_weight=balanced evaluation.folds=2 evaluation.inner_folds=2 figures=false
    n_jobs=1 out=tbm_lstm
  working_directory: /project
