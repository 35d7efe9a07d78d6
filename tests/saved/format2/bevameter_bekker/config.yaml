case:
  name: bevameter
  about: Plate sinkage from pressure, plate size and sinkage rate
  task: regression
  target: Z
  inputs:
  - P
  - b
  - V?
  power_law_inputs: []
  groups:
  - test
  curve: null
  axis: P
  classes: []
  columns:
    P:
      label: Pressure
      symbol: ''
      unit: kPa
      aliases:
      - vertical pressure
      - applied pressure
      - plate pressure
      - stress
      aliases_needing_unit: []
      text: false
      label_aliases: {}
      positive: false
      range:
      - 0.0
      - 20000.0
      typical:
      - 1.0
      - 5000.0
      ceiling: null
      default: null
      derive:
      - 1000*F/A
      - 1000*F/(pi*r^2)
      - 1000*F/(b*l)
      formula: null
      also_as: null
      restates_target: false
    b:
      label: Plate size
      symbol: ''
      unit: mm
      aliases:
      - plate width
      - width
      aliases_needing_unit: []
      text: false
      label_aliases: {}
      positive: false
      range:
      - 3.0
      - 3000.0
      typical: null
      ceiling: null
      default: null
      derive:
      - r
      formula: null
      also_as: null
      restates_target: false
    V:
      label: Sinkage rate
      symbol: ''
      unit: mm/s
      aliases:
      - rate
      - velocity
      - speed
      - penetration rate
      - penetration velocity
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
      also_as: null
      restates_target: false
    Z:
      label: Sinkage
      symbol: ''
      unit: mm
      aliases:
      - settlement
      - displacement
      - penetration
      - soil deformation
      aliases_needing_unit: []
      text: false
      label_aliases: {}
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
      formula: null
      also_as: null
      restates_target: false
    F:
      label: Force
      symbol: ''
      unit: N
      aliases: []
      aliases_needing_unit:
      - F
      - force
      - load
      - vertical force
      - vertical load
      - normal force
      - normal load
      text: false
      label_aliases: {}
      positive: false
      range: null
      typical: null
      ceiling: null
      default: null
      derive: []
      formula: null
      also_as: mass
      restates_target: false
    r:
      label: Plate radius
      symbol: ''
      unit: mm
      aliases:
      - radius
      aliases_needing_unit: []
      text: false
      label_aliases: {}
      positive: false
      range:
      - 3.0
      - 3000.0
      typical: null
      ceiling: null
      default: null
      derive:
      - d/2
      formula: null
      also_as: null
      restates_target: false
    d:
      label: Plate diameter
      symbol: ''
      unit: mm
      aliases:
      - diameter
      - dia
      aliases_needing_unit: []
      text: false
      label_aliases: {}
      positive: false
      range:
      - 6.0
      - 6000.0
      typical: null
      ceiling: null
      default: null
      derive: []
      formula: null
      also_as: null
      restates_target: false
    l:
      label: Plate length
      symbol: ''
      unit: mm
      aliases:
      - length
      aliases_needing_unit: []
      text: false
      label_aliases: {}
      positive: false
      range:
      - 3.0
      - 10000.0
      typical: null
      ceiling: null
      default: null
      derive: []
      formula: null
      also_as: null
      restates_target: false
    A:
      label: Plate area
      symbol: ''
      unit: mm²
      aliases: []
      aliases_needing_unit:
      - A
      - area
      - plate area
      - contact area
      text: false
      label_aliases: {}
      positive: true
      range: null
      typical: null
      ceiling: null
      default: null
      derive: []
      formula: null
      also_as: null
      restates_target: false
    test:
      label: ''
      symbol: ''
      unit: ''
      aliases:
      - test id
      - test no
      - test number
      - run
      - trial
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
    terms: []
    features: []
    members:
    - bekker_rate
    - bekker
    monotone:
      P: 1
  equations: {}
  design: null
  extras: bevameter
  layers: null
data:
  name: null
  about: ''
  case: null
  synthetic: false
  credit: ''
  caveats: ''
  downloads: []
  path: bevameter_synthetic.csv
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
  name: bekker
  about: Bekker's pressure-sinkage law
  learner: bekker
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
  path: null
  folds_from: null
  metric: null
  breakdown: null
  learning_curve: false
seed: 0
out: bevameter_bekker
n_jobs: 1
device: cpu
explain: false
figures: false
label: null
study: null
config_dir: null
invocation:
  command: geoexp case=bevameter data.path=bevameter_synthetic.csv model=bekker evaluation.folds=2
    evaluation.inner_folds=2 figures=false n_jobs=1 out=bevameter_bekker
  working_directory: /project
