case:
  name: custom
  about: Any table, for regression or classification
  task: null
  target: null
  inputs: []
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
  design: null
  extras: null
  layers: null
data:
  name: null
  about: ''
  case: null
  synthetic: false
  credit: ''
  downloads: []
  path: custom_synthetic.csv
  target: su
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
  name: mean
  about: The training mean, or the commonest class
  learner: mean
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
out: custom_mean
n_jobs: 1
device: cpu
explain: false
label: null
study: null
config_dir: null
