case:
  name: bevameter
  about: Plate sinkage from pressure, plate size and sinkage rate
  task: regression
  target: Z
  inputs:
  - P
  - b
  - V
  groups:
  - test
  curve: null
  axis: P
  classes: []
  columns:
    P:
      label: Pressure
      unit: kPa
      aliases:
      - vertical pressure
      - applied pressure
      - plate pressure
      - stress
      aliases_needing_unit: []
      text: false
      positive: false
      range:
      - 0.0
      - 20000.0
      typical:
      - 1.0
      - 5000.0
      ceiling: null
      default: null
      derive: []
      also_as: null
      restates_target: false
    b:
      label: Plate size
      unit: mm
      aliases:
      - plate width
      - width
      - plate radius
      - radius
      aliases_needing_unit: []
      text: false
      positive: false
      range:
      - 3.0
      - 3000.0
      typical: null
      ceiling: null
      default: null
      derive: []
      also_as: null
      restates_target: false
    V:
      label: Sinkage rate
      unit: mm/s
      aliases:
      - rate
      - velocity
      - speed
      - penetration rate
      - penetration velocity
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
      also_as: null
      restates_target: false
    Z:
      label: Sinkage
      unit: mm
      aliases:
      - settlement
      - displacement
      - penetration
      - soil deformation
      aliases_needing_unit: []
      text: false
      positive: false
      range:
      - 0.0
      - 3000.0
      typical:
      - 0.3
      - 1000.0
      ceiling: null
      default: null
      derive: []
      also_as: null
      restates_target: false
    test:
      label: ''
      unit: ''
      aliases:
      - test id
      - test no
      - test number
      - run
      - trial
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
    terms: []
    features: []
    members:
    - bekker_rate
    - bekker
    monotone: {}
  design: null
  extras: bevameter
  layers: null
data:
  name: null
  about: ''
  case: null
  synthetic: false
  credit: ''
  downloads: []
  path: bevameter_synthetic.csv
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
  name: bekker_rate
  about: Bekker's law with a power of the sinkage rate
  learner: bekker_rate
  pca: false
  class_weight: null
  search: hyperparameters
  space: {}
  compare: {}
  search_rows: 2000
  budget:
    population: 8
    iterations: 5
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
out: bevameter_bekker_rate
n_jobs: 1
device: cpu
explain: false
label: null
study: null
config_dir: null
