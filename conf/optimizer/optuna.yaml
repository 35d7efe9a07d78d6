name: optuna
about: Optuna's tree-structured Parzen estimator
