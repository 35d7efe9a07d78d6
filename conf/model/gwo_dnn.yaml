# @package _global_
defaults:
  - dnn@model
  - override /optimizer: gwo
  - _self_
model:
  about: dnn with its layers chosen by grey wolves
