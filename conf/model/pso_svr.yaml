# @package _global_
defaults:
  - svr@model
  - override /optimizer: pso
  - _self_
model:
  about: svr with C and gamma chosen by a particle swarm
