# Every key, with its default, is in docs/configuration.md.
defaults:
  - _self_
  - case: pile
  - optimizer: none
  - optional data: ${case}_synthetic
  - model: auto
  - evaluation: kfold
  - experiment: null

seed: 0
