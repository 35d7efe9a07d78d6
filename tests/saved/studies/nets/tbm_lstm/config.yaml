case:
  about: Rock mass class from rock properties and tunnel-boring records
  classes: [I, II, III, IV, V, VI]
  columns:
    BTS:
      aliases: [σt, tensile strength]
      label: Brazilian tensile strength
      range: [0.0, 60.0]
      unit: MPa
    CAI:
      aliases: [abrasivity, abrasivity index]
      label: Cerchar abrasivity index
      range: [0.0, 10.0]
    E0:
      label: Deformation modulus
      range: [0.0, 200.0]
      unit: GPa
    Kv:
      aliases: [rock integrity index, intactness index]
      label: Integrity index
      range: [0.0, 1.0]
    PR:
      aliases: [net tunneling rate, net tunnelling rate, advance rate]
      label: Penetration rate
      range: [0.0, 500.0]
      unit: mm/min
    RPM:
      aliases: [rotation speed, rotational speed]
      label: Cutterhead speed
      range: [0.0, 40.0]
      unit: rpm
    TF:
      aliases: [thrust force, cutterhead thrust, total thrust]
      also_as: mass
      label: Thrust
      range: [0.0, 300000.0]
      typical: [200.0, 300000.0]
      unit: kN
    UCS:
      aliases: [σc, Rc, compressive strength, unconfined compressive strength]
      label: Uniaxial compressive strength
      range: [0.0, 600.0]
      unit: MPa
    lithology:
      aliases: [rock type]
      text: true
    mu:
      aliases: [μ, ν, nu, poisson ratio]
      label: Poisson's ratio
      range: [0.0, 0.5]
    p:
      aliases: [penetration]
      label: Penetration per revolution
      range: [0.0, 200.0]
      unit: mm
    rock_class:
      aliases: [class, rock mass class, rock mass classification, rock grade, grade]
      label: Rock class
      text: true
    stretch: {text: true}
    torque:
      also_as: mass
      label: Cutterhead torque
      range: [0.0, 100000.0]
      unit: kN·m
  extras: tbm
  groups: [stretch]
  inputs: [UCS, BTS, Kv, CAI, E0, mu, PR, RPM, TF]
  name: tbm
  physics:
    terms:
    - {PR: -1.0, RPM: 1.0, TF: 1.0}
    - {PR: -1.0, RPM: 1.0, torque: 1.0}
  target: rock_class
  task: classification
data: {about: 'Synthetic, for trying the tbm case; it backs no claim of accuracy', case: tbm, name: tbm_synthetic, synthetic: true}
evaluation: {about: One grouped split into training and test rows, inner_folds: 2, intervals: false, name: holdout, repeats: 3, stratify: false}
label: lstm
model:
  about: Long short-term memory net that reads one row's inputs as a sequence
  batch: 100
  budget: {iterations: 2, population: 3}
  cell: lstm
  compare:
    layers: [1, 2]
    units: [8, 16, 32]
  dense: 4
  dropout: 0.2
  epochs: 20
  gradient_clip: 1.0
  layers: 1
  learner: recurrent
  learning_rate: 0.01
  name: lstm
  rate_drop: 0.2
  scaling: standard
  space:
    layers: {high: 2.0, integer: true, low: 1.0}
    units:
      choices: [8, 16, 32]
  stop_early: true
  target: unskewed
  units: 16
optimizer: {about: The model's settings as given, name: none}
