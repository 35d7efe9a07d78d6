name: kfold
about: Grouped k-fold cross-validation
