# @package _global_
defaults:
  - bpnn@model
  - override /optimizer: gapso
  - _self_
model:
  about: bpnn started from the GA-PSO hybrid's best weights
