# @package _global_
defaults:
  - rf@model
  - override /optimizer: pso
  - _self_
model:
  about: rf with its leaf size and inputs per split chosen by a particle swarm
