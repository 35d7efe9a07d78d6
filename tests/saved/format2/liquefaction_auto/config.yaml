case:
  name: liquefaction
  about: Whether a layer of sand liquefies, from the earthquake and the SPT
  task: classification
  target: liquefied
  inputs:
  - M
  - amax
  - depth
  - sv
  - sv_eff
  - N160
  - FC
  - water_depth?
  power_law_inputs: []
  groups:
  - earthquake
  curve: null
  axis: null
  classes:
  - 'no'
  - 'yes'
  columns:
    liquefied:
      label: Liquefied
      symbol: ''
      unit: ''
      aliases:
      - liq
      - liquefaction
      aliases_needing_unit: []
      text: true
      label_aliases:
        'no':
        - '0'
        - n
        - 'false'
        - not liquefied
        - not_liquefied
        - non-liquefied
        - no liquefaction
        'yes':
        - '1'
        - y
        - 'true'
        - liquefied
        - liquefaction
      positive: false
      range: null
      typical: null
      ceiling: null
      default: null
      derive: []
      formula: null
      also_as: null
      restates_target: false
    M:
      label: Moment magnitude
      symbol: ''
      unit: ''
      aliases:
      - Mw
      - magnitude
      aliases_needing_unit: []
      text: false
      label_aliases: {}
      positive: false
      range:
      - 3.0
      - 10.0
      typical: null
      ceiling: null
      default: null
      derive: []
      formula: null
      also_as: null
      restates_target: false
    amax:
      label: Peak ground acceleration
      symbol: a_max
      unit: g
      aliases:
      - PGA
      - a_max
      aliases_needing_unit: []
      text: false
      label_aliases: {}
      positive: true
      range:
      - 0.0
      - 3.0
      typical: null
      ceiling: null
      default: null
      derive: []
      formula: null
      also_as: null
      restates_target: false
    depth:
      label: Depth
      symbol: z
      unit: m
      aliases:
      - z
      - avg depth
      - average depth
      - critical depth
      aliases_needing_unit: []
      text: false
      label_aliases: {}
      positive: true
      range:
      - 0.0
      - 100.0
      typical: null
      ceiling: null
      default: null
      derive: []
      formula: null
      also_as: null
      restates_target: false
    water_depth:
      label: Depth of the water table
      symbol: z_w
      unit: m
      aliases:
      - GWT
      - depth GWT
      - water table
      - groundwater depth
      aliases_needing_unit: []
      text: false
      label_aliases: {}
      positive: false
      range:
      - 0.0
      - 100.0
      typical: null
      ceiling: null
      default: null
      derive: []
      formula: null
      also_as: null
      restates_target: false
    sv:
      label: Total vertical stress
      symbol: σ_v
      unit: kPa
      aliases:
      - σv
      - σv0
      - σvo
      - sv0
      - sigma_v
      - Vv
      - total stress
      aliases_needing_unit: []
      text: false
      label_aliases: {}
      positive: true
      range:
      - 0.0
      - 2500.0
      typical:
      - 10.0
      - 2500.0
      ceiling: null
      default: null
      derive: []
      formula: null
      also_as: null
      restates_target: false
    sv_eff:
      label: Effective vertical stress
      symbol: σ′_v
      unit: kPa
      aliases:
      - σ'v
      - σ'v0
      - σ'vo
      - σv'
      - s'v
      - sigma_v_eff
      - V'v
      - effective stress
      - vertical effective stress
      aliases_needing_unit: []
      text: false
      label_aliases: {}
      positive: true
      range:
      - 0.0
      - 2500.0
      typical:
      - 8.0
      - 2500.0
      ceiling: null
      default: null
      derive: []
      formula: null
      also_as: null
      restates_target: false
    N160:
      label: Corrected blow count
      symbol: N_1,60
      unit: ''
      aliases:
      - (N1)60
      - N1_60
      - N1,60
      aliases_needing_unit: []
      text: false
      label_aliases: {}
      positive: false
      range:
      - 0.0
      - 150.0
      typical: null
      ceiling: null
      default: null
      derive: []
      formula: null
      also_as: null
      restates_target: false
    FC:
      label: Fines content
      symbol: ''
      unit: '%'
      aliases:
      - fines
      aliases_needing_unit: []
      text: false
      label_aliases: {}
      positive: false
      range:
      - 0.0
      - 100.0
      typical: null
      ceiling: null
      default: null
      derive: []
      formula: null
      also_as: null
      restates_target: false
    earthquake:
      label: ''
      symbol: ''
      unit: ''
      aliases:
      - event
      - earthquake name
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
    - amax: 1.0
      sv: 1.0
      sv_eff: -1.0
    features: []
    members: []
    monotone:
      M: 1
      amax: 1
      N160: -1
  equations:
    idriss_boulanger:
      about: Liquefaction where the cyclic stress ratio exceeds the resistance
      formula: alpha = -1.012 - 1.126*sin(depth/11.73 + 5.133); beta = 0.106 + 0.118*sin(depth/11.28
        + 5.142); r_d = exp(alpha + beta*M); CSR = 0.65*amax*r_d*(sv/sv_eff); N =
        N160 + exp(1.63 + 9.7/(FC + 0.01) - (15.7/(FC + 0.01))^2); CRR = exp(N/14.1
        + (N/126)^2 - (N/23.6)^3 + (N/25.4)^4 - C0); MSF = min(6.9*exp(-M/4) - 0.058,
        1.8); C_sigma = min(1/(18.9 - 2.55*sqrt(min(N, 37))), 0.3); K_sigma = min(1
        - C_sigma*ln(sv_eff/101.325), 1.1); CSR > CRR*MSF*K_sigma
      constants:
        C0: 2.8
      source: Idriss and Boulanger 2008
      units: {}
      range:
        depth:
        - 0.0
        - 20.0
  design: null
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
  path: liquefaction_synthetic.csv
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
  name: auto
  about: An ensemble of unlike learners with the case's physics
  learner: auto
  pca: false
  class_weight: null
  search: hyperparameters
  space: {}
  compare: {}
  search_rows: 2000
  budget:
    population: 8
    iterations: 5
  physics:
    terms:
    - amax: 1
      sv: 1
      sv_eff: -1
    monotone:
      M: 1
      amax: 1
      N160: -1
  weights: null
  effort: 0.25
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
out: liquefaction_auto
n_jobs: 1
device: cpu
explain: false
figures: false
label: null
study: null
config_dir: null
invocation:
  command: geoexp case=liquefaction data.path=liquefaction_synthetic.csv model=auto
    model.effort=0.25 evaluation.folds=2 evaluation.inner_folds=2 figures=false n_jobs=1
    out=liquefaction_auto
  working_directory: /project
