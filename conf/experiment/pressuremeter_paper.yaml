# @package _global_
defaults:
  - override /case: pressuremeter
  - override /evaluation: holdout
  - _self_

evaluation: {test_size: 0.2}
prepare: {impute: multiple, outliers: drop, select_p: 0.05}

study:
  about: The pressuremeter paper, three learners with and without a particle swarm
  common:
    - data.features=[rho_d,e,w,Gs,H,a,Es,rho?,Dr?,c?,phi?]
    # Each reaches the models that have it.
    - model.scaling=minmax
    - model.target=minmax
    - model.epsilon=0.01
    - model.hidden=9
    - model.ranks=false
    - model.members=1
    - model.trainer=lm
    - model.validation_share=0.15
    - model.epochs=1000
  runs:
    rf: [model=rf, model.trees=300, model.leaf=10]
    svr: [model=svr, model.C=4, model.gamma=0.8]
    bpnn: [model=bpnn, model.weight_range=1]
    pso_rf:
      - model=pso_rf
      - "model.space={trees: {low: 200, high: 800, integer: true}, leaf: {low: 1, high: 7, integer: true}}"
      - optimizer.population=5
      - optimizer.iterations=120
      - optimizer.cognitive=1.4495
      - optimizer.social=1.4495
    pso_svr:
      - model=pso_svr
      - model.space.gamma.low=0.1
      - model.space.gamma.high=100
      - optimizer.population=10
      - optimizer.iterations=100
      - optimizer.cognitive=1.5
      - optimizer.social=1.7
    pso_bpnn:
      - model=pso_bpnn
      - model.weight_range=5
      - optimizer.population=10
      - optimizer.iterations=300
      - optimizer.cognitive=1.49
      - optimizer.social=1.49
    menard: [model=menard, model.calibrate=false]
  # Table 3.
  published:
    rf: {train_r2: 0.75112, train_mae: 0.75019, train_rmse: 0.96018, test_r2: 0.74955, test_mae: 0.67937, test_rmse: 0.81888}
    svr: {train_r2: 0.73682, train_mae: 0.69762, train_rmse: 0.96209, test_r2: 0.74168, test_mae: 0.7711, test_rmse: 0.99196}
    bpnn: {train_r2: 0.66525, train_mae: 0.8626, train_rmse: 1.0849, test_r2: 0.70516, test_mae: 0.80338, test_rmse: 1.0242}
    pso_rf: {train_r2: 0.93044, train_mae: 0.39186, train_rmse: 0.49601, test_r2: 0.83985, test_mae: 0.60565, test_rmse: 0.76708}
    pso_svr: {train_r2: 0.70128, train_mae: 0.70894, train_rmse: 0.95604, test_r2: 0.77987, test_mae: 0.88975, test_rmse: 1.1121}
    pso_bpnn: {train_r2: 0.67501, train_mae: 0.83389, train_rmse: 1.0565, test_r2: 0.67182, test_mae: 0.92279, test_rmse: 1.1651}
  tables:
    - caption: The paper's Table 6, in MPa. Its Menard row is sorted by size, and not by layer
      columns: [Model, "1", "2", "3", "4", "5", RMSE, R², r, p]
      rows:
        - [rf, "8.86", "9.76", "10.16", "11.76", "11.59", "0.422", "0.752", "0.988", "0.001"]
        - [pso_rf, "9.20", "9.58", "9.86", "11.33", "11.31", "0.173", "0.958", "0.993", "<0.001"]
        - [Menard, "9.04", "9.47", "9.90", "11.02", "11.19", –, –, –, –]
    - caption: What the paper's swarms chose
      columns: [Model, Chosen]
      rows:
        - [pso_rf, "trees 533, leaf 7"]
        - [pso_svr, "C 69.98, gamma 0.1"]
