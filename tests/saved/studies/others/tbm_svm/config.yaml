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
label: svm
model:
  C: 1.0
  about: Support vector classifier with a Gaussian kernel
  compare:
    C: [1, 10, 100]
    gamma: [0.01, 0.1, 1]
  gamma: null
  learner: svm
  name: svm
  scaling: standard
  search_rows: 1000
  space:
    C: {high: 100.0, log: true, low: 0.1}
    gamma: {high: 3.0, log: true, low: 0.003}
optimizer: {about: The model's settings as given, name: none}
