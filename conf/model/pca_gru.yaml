defaults:
  - gru
  - _self_
name: pca_gru
about: A GRU on the leading principal components
pca: true
