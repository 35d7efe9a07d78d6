case:
  name: pressuremeter
  about: Pressuremeter modulus of deep sand from index and oedometer tests
  task: regression
  target: Em
  inputs:
  - rho_d
  - e
  - w
  - Gs
  - H
  - a
  - Es
  power_law_inputs: []
  groups: []
  curve: null
  axis: null
  classes: []
  columns:
    rho_d:
      label: Dry density
      symbol: ''
      unit: g/cm³
      aliases:
      - ρd
      - dry bulk density
      aliases_needing_unit:
      - γd
      - dry unit weight
      text: false
      label_aliases: {}
      positive: false
      range:
      - 0.3
      - 3.0
      typical: null
      ceiling: null
      default: null
      derive: []
      formula: null
      also_as: mass
      restates_target: false
    e:
      label: Void ratio
      symbol: ''
      unit: ''
      aliases:
      - e0
      - initial void ratio
      - voids ratio
      aliases_needing_unit: []
      text: false
      label_aliases: {}
      positive: false
      range:
      - 0.05
      - 8.0
      typical: null
      ceiling: null
      default: null
      derive: []
      formula: null
      also_as: null
      restates_target: false
    w:
      label: Water content
      symbol: ''
      unit: '%'
      aliases:
      - moisture content
      - moisture
      - wn
      - natural water content
      aliases_needing_unit: []
      text: false
      label_aliases: {}
      positive: false
      range:
      - 0.0
      - 400.0
      typical:
      - 1.0
      - 400.0
      ceiling: null
      default: null
      derive: []
      formula: null
      also_as: null
      restates_target: false
    Gs:
      label: Specific gravity
      symbol: ''
      unit: ''
      aliases:
      - specific gravity of solids
      aliases_needing_unit: []
      text: false
      label_aliases: {}
      positive: false
      range:
      - 1.2
      - 5.0
      typical: null
      ceiling: null
      default: null
      derive: []
      formula: null
      also_as: null
      restates_target: false
    H:
      label: Depth
      symbol: ''
      unit: m
      aliases:
      - z
      - sampling depth
      - test depth
      aliases_needing_unit: []
      text: false
      label_aliases: {}
      positive: false
      range:
      - 0.0
      - 1500.0
      typical: null
      ceiling: null
      default: null
      derive: []
      formula: null
      also_as: null
      restates_target: false
    a:
      label: Compression coefficient
      symbol: ''
      unit: 1/MPa
      aliases:
      - av
      - a1-2
      - coefficient of compressibility
      - compressibility
      aliases_needing_unit: []
      text: false
      label_aliases: {}
      positive: true
      range:
      - 0.0
      - 20.0
      typical:
      - 0.005
      - 20.0
      ceiling: null
      default: null
      derive: []
      formula: null
      also_as: null
      restates_target: false
    Es:
      label: Compression modulus
      symbol: ''
      unit: MPa
      aliases:
      - oedometer modulus
      - constrained modulus
      - compressive modulus
      - Eoed
      aliases_needing_unit: []
      text: false
      label_aliases: {}
      positive: false
      range:
      - 0.05
      - 1000.0
      typical: null
      ceiling: null
      default: null
      derive:
      - (1 + e)/a
      formula: null
      also_as: null
      restates_target: false
    Em:
      label: Pressuremeter modulus
      symbol: ''
      unit: MPa
      aliases:
      - Menard modulus
      - Ménard modulus
      - Epmt
      aliases_needing_unit: []
      text: false
      label_aliases: {}
      positive: true
      range:
      - 0.0
      - 3000.0
      typical: null
      ceiling: null
      default: null
      derive: []
      formula: null
      also_as: null
      restates_target: false
    rho:
      label: Wet density
      symbol: ''
      unit: g/cm³
      aliases:
      - ρ
      - bulk density
      - density
      aliases_needing_unit:
      - γ
      - unit weight
      text: false
      label_aliases: {}
      positive: false
      range:
      - 0.5
      - 3.5
      typical: null
      ceiling: null
      default: null
      derive: []
      formula: null
      also_as: mass
      restates_target: false
    Dr:
      label: Relative density
      symbol: ''
      unit: ''
      aliases:
      - density index
      aliases_needing_unit: []
      text: false
      label_aliases: {}
      positive: false
      range:
      - 0.0
      - 1.2
      typical: null
      ceiling: null
      default: null
      derive: []
      formula: null
      also_as: null
      restates_target: false
    c:
      label: Cohesion
      symbol: ''
      unit: kPa
      aliases: []
      aliases_needing_unit: []
      text: false
      label_aliases: {}
      positive: false
      range:
      - 0.0
      - 2000.0
      typical: null
      ceiling: null
      default: null
      derive: []
      formula: null
      also_as: null
      restates_target: false
    phi:
      label: Friction angle
      symbol: ''
      unit: °
      aliases:
      - φ
      - ϕ
      - internal friction angle
      - angle of internal friction
      aliases_needing_unit: []
      text: false
      label_aliases: {}
      positive: false
      range:
      - 0.0
      - 70.0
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
      unit: MPa
      aliases: []
      aliases_needing_unit: []
      text: false
      label_aliases: {}
      positive: true
      range:
      - 0.0
      - 10000.0
      typical: null
      ceiling: null
      default: null
      derive: []
      formula: null
      also_as: null
      restates_target: false
    Pl:
      label: Limit pressure
      symbol: ''
      unit: MPa
      aliases:
      - Plm
      aliases_needing_unit: []
      text: false
      label_aliases: {}
      positive: true
      range:
      - 0.0
      - 50.0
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
  physics:
    terms: []
    features: []
    members: []
    monotone: {}
  equations: {}
  design: null
  extras: pressuremeter
  layers: null
data:
  name: null
  about: ''
  case: null
  synthetic: false
  credit: ''
  caveats: ''
  downloads: []
  path: pressuremeter_synthetic.csv
  target: null
  features:
  - e
  - H
  - Es
  - Dr
  - c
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
  impute: multiple
  imputations: 2
  outliers: drop
  fence: 1.5
  select_p: 0.9
  target_transform: none
model:
  name: linear
  about: Least squares, or logistic regression for classes
  learner: linear
  pca: false
  class_weight: null
  search: hyperparameters
  space:
    penalty:
      low: 0.001
      high: 1000.0
      integer: false
      log: true
      choices: []
      stage: 1
  compare: {}
  search_rows: 2000
  budget:
    population: 8
    iterations: 5
  scaling: standard
  penalty: 0.0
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
out: pressuremeter_imputed
n_jobs: 1
device: cpu
explain: false
figures: false
label: null
study: null
config_dir: null
invocation:
  command: geoexp case=pressuremeter data.path=pressuremeter_synthetic.csv model=linear
    'data.features=[e,H,Es,Dr,c]' prepare.impute=multiple prepare.imputations=2 prepare.outliers=drop
    prepare.select_p=0.9 evaluation.folds=2 evaluation.inner_folds=2 figures=false
    n_jobs=1 out=pressuremeter_imputed
  working_directory: /project
