name: xgb
about: XGBoost's gradient-boosted trees
learner: boosting
space:
  learning_rate: {low: 0.005, high: 0.3, log: true}
  depth: {low: 2, high: 8, integer: true}
  min_child_weight: {low: 1, high: 30, log: true}
