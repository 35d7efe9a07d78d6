# @package _global_
defaults:
  - override /case: bevameter
  - override /evaluation: holdout
  - _self_

# 15 % unseen; the rest 68 : 17 : 15. The paper splits points at random, which is shown beside.
evaluation: {unseen_size: 0.15, validation_size: 0.1445, test_size: 0.1275, random_split: true}

study:
  about: The bevameter paper, Bekker's law against nets shaped by trial and by grey wolves
  common: [model.members=1, model.scaling=minmax, model.target=minmax, model.epochs=500]
  runs:
    bekker: [model=bekker]
    bekker_rate: [model=bekker_rate]
    dnn_trainers:
      - model=dnn
      - model.epochs=1000
      - "model.compare={trainer: [gd, momentum, adam, rprop, lbfgs, lm, bayesian]}"
    dnn_by_trial:
      - model=dnn
      - optimizer=random
      - optimizer.population=15
      - optimizer.iterations=15
      - model.epochs=1000
      - "model.space={hidden.0: {low: 1, high: 15, integer: true}, hidden.1: {low: 1, high: 15, integer: true}, hidden.2: {low: 1, high: 15, integer: true}}"
    gwo_dnn_5: [model=gwo_dnn, optimizer.population=5, optimizer.iterations=20]
    gwo_dnn_10: [model=gwo_dnn, optimizer.population=10, optimizer.iterations=20]
    gwo_dnn_15: [model=gwo_dnn, optimizer.population=15, optimizer.iterations=20]
    gwo_dnn_30: [model=gwo_dnn, optimizer.population=30, optimizer.iterations=20]
    # Levenberg-Marquardt has no learning rate or momentum, so these take the paper's layers
    # and search the two for gradient descent.
    momentum_by_trial:
      - model=dnn
      - model.hidden=[8,15,10]
      - model.trainer=momentum
      - optimizer=grid
      - optimizer.population=5
      - optimizer.iterations=5
    gwo_momentum_5: [model=gwo_dnn, model.trainer=momentum, "model.hidden=[8,15,10]", optimizer.population=5, optimizer.iterations=20]
    gwo_momentum_10: [model=gwo_dnn, model.trainer=momentum, "model.hidden=[8,15,10]", optimizer.population=10, optimizer.iterations=20]
    gwo_momentum_15: [model=gwo_dnn, model.trainer=momentum, "model.hidden=[8,15,10]", optimizer.population=15, optimizer.iterations=20]
    gwo_momentum_30: [model=gwo_dnn, model.trainer=momentum, "model.hidden=[8,15,10]", optimizer.population=30, optimizer.iterations=20]
  published:
    gwo_dnn_30: {train_r: 0.9999, validation_r: 0.99983, test_r: 0.99978}
  tables:
    - caption: The paper's best net
      columns: [Wolves, Layers, Learning rate, Momentum, MSE]
      rows:
        - ["30", 3-8-15-10-1, "0.126314", "0.864628", "0.089405"]
