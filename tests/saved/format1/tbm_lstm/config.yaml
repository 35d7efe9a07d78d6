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
      unit: MPa
      aliases:
      - σc
      - Rc
      - compressive strength
      - unconfined compressive strength
      aliases_needing_unit: []
      text: false
      positive: false
      range:
      - 0.0
      - 600.0
      typical: null
      ceiling: null
      default: null
      derive: []
      also_as: null
      restates_target: false
    BTS:
      label: Brazilian tensile strength
      unit: MPa
      aliases:
      - σt
      - tensile strength
      aliases_needing_unit: []
      text: false
      positive: false
      range:
      - 0.0
      - 60.0
      typical: null
      ceiling: null
      default: null
      derive: []
      also_as: null
      restates_target: false
    Kv:
      label: Integrity index
      unit: ''
      aliases:
      - rock integrity index
      - intactness index
      aliases_needing_unit: []
      text: false
      positive: false
      range:
      - 0.0
      - 1.0
      typical: null
      ceiling: null
      default: null
      derive: []
      also_as: null
      restates_target: false
    CAI:
      label: Cerchar abrasivity index
      unit: ''
      aliases:
      - abrasivity
      - abrasivity index
      aliases_needing_unit: []
      text: false
      positive: false
      range:
      - 0.0
      - 10.0
      typical: null
      ceiling: null
      default: null
      derive: []
      also_as: null
      restates_target: false
    E0:
      label: Deformation modulus
      unit: GPa
      aliases: []
      aliases_needing_unit: []
      text: false
      positive: false
      range:
      - 0.0
      - 200.0
      typical: null
      ceiling: null
      default: null
      derive: []
      also_as: null
      restates_target: false
    mu:
      label: Poisson's ratio
      unit: ''
      aliases:
      - μ
      - ν
      - nu
      - poisson ratio
      aliases_needing_unit: []
      text: false
      positive: false
      range:
      - 0.0
      - 0.5
      typical: null
      ceiling: null
      default: null
      derive: []
      also_as: null
      restates_target: false
    PR:
      label: Penetration rate
      unit: mm/min
      aliases:
      - net tunneling rate
      - net tunnelling rate
      - advance rate
      aliases_needing_unit: []
      text: false
      positive: false
      range:
      - 0.0
      - 500.0
      typical: null
      ceiling: null
      default: null
      derive: []
      also_as: null
      restates_target: false
    RPM:
      label: Cutterhead speed
      unit: rpm
      aliases:
      - rotation speed
      - rotational speed
      aliases_needing_unit: []
      text: false
      positive: false
      range:
      - 0.0
      - 40.0
      typical: null
      ceiling: null
      default: null
      derive: []
      also_as: null
      restates_target: false
    TF:
      label: Thrust
      unit: kN
      aliases:
      - thrust force
      - cutterhead thrust
      - total thrust
      aliases_needing_unit: []
      text: false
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
      also_as: mass
      restates_target: false
    torque:
      label: Cutterhead torque
      unit: kN·m
      aliases: []
      aliases_needing_unit: []
      text: false
      positive: false
      range:
      - 0.0
      - 100000.0
      typical: null
      ceiling: null
      default: null
      derive: []
      also_as: mass
      restates_target: false
    p:
      label: Penetration per revolution
      unit: mm
      aliases:
      - penetration
      aliases_needing_unit: []
      text: false
      positive: false
      range:
      - 0.0
      - 200.0
      typical: null
      ceiling: null
      default: null
      derive: []
      also_as: null
      restates_target: false
    rock_class:
      label: Rock class
      unit: ''
      aliases:
      - class
      - rock mass class
      - rock mass classification
      - rock grade
      - grade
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
    stretch:
      label: ''
      unit: ''
      aliases: []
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
    lithology:
      label: ''
      unit: ''
      aliases:
      - rock type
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
    - TF: 1.0
      RPM: 1.0
      PR: -1.0
    - torque: 1.0
      RPM: 1.0
      PR: -1.0
    features: []
    members: []
    monotone: {}
  design: null
  extras: tbm
  layers: null
data:
  name: null
  about: ''
  case: null
  synthetic: false
  credit: ''
  downloads: []
  path: tbm_synthetic.csv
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
  cell: lstm
  scaling: unskewed
  target: unskewed
  layers: 1
  units: 4
  dense: 4
  dropout: 0.2
  epochs: 10
  batch: 100
  learning_rate: 0.01
  rate_drop: 0.2
  gradient_clip: 1.0
  stop_early: true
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
out: tbm_lstm
n_jobs: 1
device: cpu
explain: false
label: null
study: null
config_dir: null
