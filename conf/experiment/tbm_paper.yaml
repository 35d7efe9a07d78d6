# @package _global_
defaults:
  - override /case: tbm
  - override /evaluation: holdout
  - _self_

# The paper's ten reshuffles are unstratified on purpose.
evaluation: {test_size: 0.2, repeats: 10, stratify: false}

study:
  about: The TBM paper, a GRU on principal components against four classifiers
  common: [model.scaling=standard]
  runs:
    pca_gru: [model=pca_gru, "model.compare={layers: [1, 2], units: [8, 16, 32]}"]
    gru: [model=gru, "model.compare={layers: [1, 2], units: [8, 16, 32]}"]
    lstm: [model=lstm, "model.compare={layers: [1, 2], units: [8, 16, 32]}"]
    rf: [model=rf, "model.compare={trees: [50, 100, 200], leaf: [1, 3, 5]}"]
    svm: [model=svm, "model.compare={C: [1, 10, 100], gamma: [0.01, 0.1, 1]}"]
  published:
    pca_gru: {test_accuracy: 0.9667, test_macro_precision: 0.963, test_macro_recall: 0.9763}
  tables:
    - caption: The paper's one split, with the exact binomial interval that its 30 test rows allow
      columns: [Model, Rows right, Accuracy, 95 % interval, Variance in two components]
      rows:
        - [pca_gru, 29 of 30, "0.9667", 0.83 to 1.00, 88.37 %]
