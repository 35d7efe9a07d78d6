# @package _global_
defaults:
  - override /case: pile
  - override /evaluation: holdout
  - _self_

seed: 3659418059
evaluation: {test_size: 0.2, inner_folds: 10, stratify: "region?"}
prepare: {outliers: drop}

study:
  about: The pile paper, three learners against five driving formulas
  # Each reaches the models that have it.
  common:
    - model.scaling=minmax
    - model.target=minmax
    - model.hidden=rule
    - model.ranks=false
    - model.members=1
    - model.trainer=lm
    - model.validation_share=0.15
    - model.epochs=1000
  runs:
    cnn:
      - model=cnn
      - model.kernel=10
      - model.pool=10
      - model.batch=10
      - "model.compare={layers: [1, 2, 3]}"
    xgb:
      - model=xgb
      - model.trees=300
      - model.learning_rate=0.001
      - model.depth=10
      - model.subsample=1
      - model.min_child_weight=1
    gapso_bpnn:
      - model=gapso_bpnn
      - optimizer.population=450
      - optimizer.iterations=100
      - optimizer.cognitive=2.286
      - optimizer.social=1.714
      - optimizer.replaced=25
      - explain=true
    # The paper says that its hybrid beats these three, and shows none of them.
    bpnn: [model=bpnn]
    ga_bpnn: [model=ga_bpnn, optimizer.population=450, optimizer.iterations=100]
    pso_bpnn:
      - model=pso_bpnn
      - optimizer.population=450
      - optimizer.iterations=100
      - optimizer.cognitive=2.286
      - optimizer.social=1.714
    hiley: [model=hiley, model.calibrate=false]
    winkler: [model=winkler, model.calibrate=false]
    danish: [model=danish, model.calibrate=false]
    modified_hiley: [model=modified_hiley, model.calibrate=false]
    modified_danish: [model=modified_danish, model.calibrate=false]
    calibrated_hiley: [model=hiley]
    calibrated_winkler: [model=winkler]
    calibrated_danish: [model=danish]
    calibrated_modified_hiley: [model=modified_hiley]
    calibrated_modified_danish: [model=modified_danish]
  # Tables 3 and 4.
  published:
    cnn: {train_r2: 0.762, test_r2: 0.804, test_mape: 0.381, test_rmse: 1390.9, test_mae: 998.94}
    xgb: {train_r2: 0.903, test_r2: 0.863, test_mape: 0.239, test_rmse: 1350.07, test_mae: 836.15}
    gapso_bpnn: {train_r2: 0.999, test_r2: 0.951, test_mape: 0.135, test_rmse: 660.13, test_mae: 328.51}
    hiley: {test_r2: 0.588, test_mape: 0.615, test_rmse: 1890.48, test_mae: 1460.69}
    winkler: {test_r2: -0.863, test_mape: 0.901, test_rmse: 4240.56, test_mae: 2748.28}
    danish: {test_r2: -0.286, test_mape: 0.681, test_rmse: 3342.23, test_mae: 2043.95}
    modified_hiley: {test_r2: 0.515, test_mape: 0.523, test_rmse: 2051.78, test_mae: 1415.28}
    modified_danish: {test_r2: 0.638, test_mape: 0.456, test_rmse: 1773.24, test_mae: 1211.08}
  tables:
    - caption: The paper's errors on its training rows (its Table 3)
      columns: [Model, MAPE, RMSE (kN), MAE (kN)]
      rows:
        - [cnn, "0.325", "1520.31", "867.72"]
        - [xgb, "0.210", "945.87", "521.52"]
        - [gapso_bpnn, "0.013", "39.28", "27.41"]
