case:
  name: swcc
  about: Degree of saturation from suction, void ratio, grading, temperature and salinity
  task: regression
  target: Sr
  inputs:
  - s
  - e
  - Gs
  - d10
  - d30
  - d60
  - Cu
  - Cc
  - T
  - C
  groups:
  - soil
  curve: soil
  axis: s
  classes: []
  columns:
    s:
      label: Suction
      unit: kPa
      aliases:
      - matric suction
      - ψ
      aliases_needing_unit:
      - head
      - suction head
      - pressure head
      - tension
      - h
      - pF
      text: false
      positive: false
      range:
      - 0.0
      - 2000000.0
      typical: null
      ceiling: null
      default: null
      derive: []
      also_as: head
      restates_target: false
    e:
      label: Void ratio
      unit: ''
      aliases:
      - e0
      - initial void ratio
      - voids ratio
      aliases_needing_unit: []
      text: false
      positive: false
      range:
      - 0.05
      - 30.0
      typical: null
      ceiling: null
      default: null
      derive: []
      also_as: null
      restates_target: false
    Gs:
      label: Specific gravity
      unit: ''
      aliases:
      - specific gravity of solids
      aliases_needing_unit: []
      text: false
      positive: false
      range:
      - 1.2
      - 5.0
      typical: null
      ceiling: null
      default: null
      derive: []
      also_as: null
      restates_target: false
    d10:
      label: ''
      unit: mm
      aliases:
      - effective size
      aliases_needing_unit: []
      text: false
      positive: true
      range:
      - 0.0
      - 100.0
      typical: null
      ceiling: null
      default: null
      derive: []
      also_as: null
      restates_target: false
    d30:
      label: ''
      unit: mm
      aliases: []
      aliases_needing_unit: []
      text: false
      positive: true
      range:
      - 0.0
      - 200.0
      typical: null
      ceiling: null
      default: null
      derive: []
      also_as: null
      restates_target: false
    d60:
      label: ''
      unit: mm
      aliases: []
      aliases_needing_unit: []
      text: false
      positive: true
      range:
      - 0.0
      - 300.0
      typical: null
      ceiling: null
      default: null
      derive: []
      also_as: null
      restates_target: false
    Cu:
      label: Uniformity coefficient
      unit: ''
      aliases:
      - coefficient of uniformity
      aliases_needing_unit: []
      text: false
      positive: false
      range:
      - 1.0
      - 1000000.0
      typical: null
      ceiling: null
      default: null
      derive:
      - uniformity
      also_as: null
      restates_target: false
    Cc:
      label: Curvature coefficient
      unit: ''
      aliases:
      - coefficient of curvature
      aliases_needing_unit: []
      text: false
      positive: false
      range:
      - 0.0
      - 1000000.0
      typical: null
      ceiling: null
      default: null
      derive:
      - curvature
      also_as: null
      restates_target: false
    T:
      label: Temperature
      unit: °C
      aliases:
      - temp
      aliases_needing_unit: []
      text: false
      positive: false
      range:
      - -40.0
      - 200.0
      typical: null
      ceiling: null
      default: 22.0
      derive: []
      also_as: null
      restates_target: false
    C:
      label: Salinity
      unit: mol/L
      aliases:
      - salt concentration
      - concentration
      aliases_needing_unit: []
      text: false
      positive: false
      range:
      - 0.0
      - 12.0
      typical: null
      ceiling: null
      default: 0.0
      derive: []
      also_as: null
      restates_target: false
    Sr:
      label: Degree of saturation
      unit: ''
      aliases:
      - saturation
      aliases_needing_unit: []
      text: false
      positive: false
      range:
      - 0.0
      - 1.3
      typical: null
      ceiling: 1.0
      default: null
      derive:
      - saturation_from_volumetric
      - saturation_from_gravimetric
      also_as: null
      restates_target: false
    theta:
      label: Volumetric water content
      unit: ''
      aliases:
      - θ
      - θw
      - VWC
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
      restates_target: true
    w:
      label: Gravimetric water content
      unit: '%'
      aliases:
      - GWC
      - gravimetric moisture content
      aliases_needing_unit: []
      text: false
      positive: false
      range:
      - 0.0
      - 1500.0
      typical:
      - 1.0
      - 1500.0
      ceiling: null
      default: null
      derive: []
      also_as: null
      restates_target: true
    soil:
      label: ''
      unit: ''
      aliases:
      - soil id
      - soil no
      - soil name
      - sample
      - sample id
      - specimen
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
    - vg_net
    monotone:
      s: -1
  design: null
  extras: swcc
  layers: null
data:
  name: null
  about: ''
  case: null
  synthetic: false
  credit: ''
  downloads: []
  path: swcc_synthetic.csv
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
  name: vg_net
  about: A net trained through the retention curve on the measured points
  learner: vg_net
  pca: false
  class_weight: null
  search: hyperparameters
  space:
    hidden:
      low: 3.0
      high: 20.0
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
  hidden: 5
  members: 2
  epochs: 5
  trainer: bayesian
  weight_decay: 0.0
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
out: swcc_vg_net
n_jobs: 1
device: cpu
explain: false
label: null
study: null
config_dir: null
