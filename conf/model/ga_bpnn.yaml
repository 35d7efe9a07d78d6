# @package _global_
defaults:
  - bpnn@model
  - override /optimizer: ga
  - _self_
model:
  about: bpnn started from a genetic algorithm's best weights
