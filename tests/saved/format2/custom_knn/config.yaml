case:
  name: custom
  about: Any table, for regression or classification
  task: null
  target: null
  inputs: []
  power_law_inputs: []
  groups: []
  curve: null
  axis: null
  classes: []
  columns: {}
  physics:
    terms: []
    features: []
    members: []
    monotone: {}
  equations: {}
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
  path: custom_synthetic.csv
  target: su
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
  name: mean
  about: The training mean, or the commonest class
  learner: sklearn.neighbors.KNeighborsRegressor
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
out: custom_knn
n_jobs: 1
device: cpu
explain: false
figures: false
label: null
study: null
config_dir: null
invocation:
  command: geoexp case=custom data.path=custom_synthetic.csv model=mean model.learner=sklearn.neighbors.KNeighborsRegressor
    data.target=su evaluation.folds=2 evaluation.inner_folds=2 figures=false n_jobs=1
    out=custom_knn
  working_directory: /project
