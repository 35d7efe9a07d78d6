case:
  about: Plate sinkage from pressure, plate size and sinkage rate
  axis: P
  columns:
    A:
      aliases_needing_unit: [A, area, plate area, contact area]
      label: Plate area
      positive: true
      unit: mm²
    F:
      aliases_needing_unit: [F, force, load, vertical force, vertical load, normal force, normal load]
      also_as: mass
      label: Force
      unit: N
    P:
      aliases: [vertical pressure, applied pressure, plate pressure, stress]
      derive: [1000*F/A, 1000*F/(pi*r^2), 1000*F/(b*l)]
      label: Pressure
      range: [0.0, 20000.0]
      typical: [1.0, 5000.0]
      unit: kPa
    V:
      aliases: [rate, velocity, speed, penetration rate, penetration velocity]
      label: Sinkage rate
      positive: true
      range: [0.0, 5000.0]
      unit: mm/s
    Z:
      aliases: [settlement, displacement, penetration, soil deformation]
      label: Sinkage
      range: [0.0, 3000.0]
      typical: [0.3, 1000.0]
      unit: mm
    b:
      aliases: [plate width, width]
      derive: [r]
      label: Plate size
      range: [3.0, 3000.0]
      unit: mm
    d:
      aliases: [diameter, dia]
      label: Plate diameter
      range: [6.0, 6000.0]
      unit: mm
    l:
      aliases: [length]
      label: Plate length
      range: [3.0, 10000.0]
      unit: mm
    r:
      aliases: [radius]
      derive: [d/2]
      label: Plate radius
      range: [3.0, 3000.0]
      unit: mm
    test:
      aliases: [test id, test no, test number, run, trial]
      text: true
  extras: bevameter
  groups: [test]
  inputs: [P, b, 'V?']
  name: bevameter
  physics:
    members: [bekker_rate, bekker]
    monotone: {P: 1}
  target: Z
  task: regression
data: {about: 'Synthetic, for trying the bevameter case; it backs no claim of accuracy', case: bevameter, name: bevameter_synthetic, synthetic: true}
evaluation: {about: One grouped split into training and test rows, inner_folds: 2, intervals: false, name: holdout, random_split: true, test_size: 0.1275, unseen_size: 0.15, validation_size: 0.1445}
label: gwo_dnn_15
model:
  about: dnn with its layers chosen by grey wolves
  activation: sigmoid
  epochs: 40
  hidden: [8, 15, 10]
  learner: net
  learning_rate: 0.01
  members: 1
  momentum: 0.9
  name: dnn
  ranks: false
  scaling: minmax
  space:
    hidden.0: {high: 30.0, integer: true, low: 1.0}
    hidden.1: {high: 30.0, integer: true, low: 1.0}
    hidden.2: {high: 30.0, integer: true, low: 1.0}
    learning_rate: {high: 1.0, log: true, low: 0.001, stage: 2}
    momentum: {high: 0.99, stage: 2}
  target: minmax
  trainer: lm
  validation_share: 0.2
  weight_decay: 0.0
  weight_range: 1.0
optimizer: {about: Grey wolf optimizer, iterations: 2, name: gwo, population: 3}
