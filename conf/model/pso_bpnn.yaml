# @package _global_
defaults:
  - bpnn@model
  - override /optimizer: pso
  - _self_
model:
  about: bpnn started from a particle swarm's best weights
