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
  groups: []
  curve: null
  axis: null
  classes: []
  columns:
    rho_d:
      label: Dry density
      unit: g/cm³
      aliases:
      - ρd
      - dry bulk density
      aliases_needing_unit:
      - γd
      - dry unit weight
      text: false
      positive: false
      range:
      - 0.3
      - 3.0
      typical: null
      ceiling: null
      default: null
      derive: []
      also_as: mass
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
      - 8.0
      typical: null
      ceiling: null
      default: null
      derive: []
      also_as: null
      restates_target: false
    w:
      label: Water content
      unit: '%'
      aliases:
      - moisture content
      - moisture
      - wn
      - natural water content
      aliases_needing_unit: []
      text: false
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
    H:
      label: Depth
      unit: m
      aliases:
      - z
      - sampling depth
      - test depth
      aliases_needing_unit: []
      text: false
      positive: false
      range:
      - 0.0
      - 1500.0
      typical: null
      ceiling: null
      default: null
      derive: []
      also_as: null
      restates_target: false
    a:
      label: Compression coefficient
      unit: 1/MPa
      aliases:
      - av
      - a1-2
      - coefficient of compressibility
      - compressibility
      aliases_needing_unit: []
      text: false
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
      also_as: null
      restates_target: false
    Es:
      label: Compression modulus
      unit: MPa
      aliases:
      - oedometer modulus
      - constrained modulus
      - compressive modulus
      - Eoed
      aliases_needing_unit: []
      text: false
      positive: false
      range:
      - 0.05
      - 1000.0
      typical: null
      ceiling: null
      default: null
      derive:
      - compression_modulus
      also_as: null
      restates_target: false
    Em:
      label: Pressuremeter modulus
      unit: MPa
      aliases:
      - Menard modulus
      - Ménard modulus
      - Epmt
      aliases_needing_unit: []
      text: false
      positive: true
      range:
      - 0.0
      - 3000.0
      typical: null
      ceiling: null
      default: null
      derive: []
      also_as: null
      restates_target: false
    rho:
      label: Wet density
      unit: g/cm³
      aliases:
      - ρ
      - bulk density
      - density
      aliases_needing_unit:
      - γ
      - unit weight
      text: false
      positive: false
      range:
      - 0.5
      - 3.5
      typical: null
      ceiling: null
      default: null
      derive: []
      also_as: mass
      restates_target: false
    Dr:
      label: Relative density
      unit: ''
      aliases:
      - density index
      aliases_needing_unit: []
      text: false
      positive: false
      range:
      - 0.0
      - 1.2
      typical: null
      ceiling: null
      default: null
      derive: []
      also_as: null
      restates_target: false
    c:
      label: Cohesion
      unit: kPa
      aliases: []
      aliases_needing_unit: []
      text: false
      positive: false
      range:
      - 0.0
      - 2000.0
      typical: null
      ceiling: null
      default: null
      derive: []
      also_as: null
      restates_target: false
    phi:
      label: Friction angle
      unit: °
      aliases:
      - φ
      - ϕ
      - internal friction angle
      - angle of internal friction
      aliases_needing_unit: []
      text: false
      positive: false
      range:
      - 0.0
      - 70.0
      typical: null
      ceiling: null
      default: null
      derive: []
      also_as: null
      restates_target: false
    E0:
      label: Deformation modulus
      unit: MPa
      aliases: []
      aliases_needing_unit: []
      text: false
      positive: true
      range:
      - 0.0
      - 10000.0
      typical: null
      ceiling: null
      default: null
      derive: []
      also_as: null
      restates_target: false
    Pl:
      label: Limit pressure
      unit: MPa
      aliases:
      - Plm
      aliases_needing_unit: []
      text: false
      positive: true
      range:
      - 0.0
      - 50.0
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
  physics:
    terms: []
    features: []
    members: []
    monotone: {}
  design: null
  extras: pressuremeter
  layers: null
data:
  name: null
  about: ''
  case: null
  synthetic: false
  credit: ''
  downloads: []
  path: pressuremeter_synthetic.csv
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
  name: gp
  about: Gaussian process with a length scale for each input
  learner: gaussian_process
  pca: true
  class_weight: null
  search: hyperparameters
  space: {}
  compare: {}
  search_rows: 2000
  budget:
    population: 8
    iterations: 5
  scaling: unskewed
  target: unskewed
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
out: pressuremeter_gp
n_jobs: 1
device: cpu
explain: false
label: null
study: null
config_dir: null
