case:
  about: Degree of saturation from suction, void ratio, grading, temperature and salinity
  axis: s
  columns:
    C:
      aliases: [salt concentration, concentration]
      default: 0.0
      label: Salinity
      range: [0.0, 12.0]
      unit: mol/L
    Cc:
      aliases: [coefficient of curvature]
      derive: [d30^2/(d10*d60)]
      label: Curvature coefficient
      range: [0.0, 1000000.0]
    Cu:
      aliases: [coefficient of uniformity]
      derive: [d60/d10]
      label: Uniformity coefficient
      range: [1.0, 1000000.0]
    Gs:
      aliases: [specific gravity of solids]
      label: Specific gravity
      range: [1.2, 5.0]
    Sr:
      aliases: [saturation]
      ceiling: 1.0
      derive: [theta*(1 + e)/e, w/100*Gs/e]
      label: Degree of saturation
      range: [0.0, 1.3]
    T:
      aliases: [temp]
      default: 22.0
      label: Temperature
      range: [-40.0, 200.0]
      unit: °C
    d10:
      aliases: [effective size]
      positive: true
      range: [0.0, 100.0]
      unit: mm
    d30:
      positive: true
      range: [0.0, 200.0]
      unit: mm
    d60:
      positive: true
      range: [0.0, 300.0]
      unit: mm
    e:
      aliases: [e0, initial void ratio, voids ratio]
      label: Void ratio
      range: [0.05, 30.0]
    s:
      aliases: [matric suction, matric potential, water potential, ψ]
      aliases_needing_unit: [head, suction head, pressure head, tension, h, pF, pF value]
      also_as: head
      label: Suction
      range: [0.0, 2000000.0]
      unit: kPa
    soil:
      aliases: [soil id, soil no, soil name, sample, sample id, specimen]
      text: true
    theta:
      aliases: [θ, θw, VWC]
      label: Volumetric water content
      range: [0.0, 1.0]
      restates_target: true
    w:
      aliases: [GWC, gravimetric moisture content]
      label: Gravimetric water content
      range: [0.0, 1500.0]
      restates_target: true
      typical: [1.0, 1500.0]
      unit: '%'
  curve: soil
  extras: swcc
  groups: [soil]
  inputs: [s, e, Gs, d10, d30, d60, Cu, Cc, T, C]
  name: swcc
  physics:
    members: [vg_net]
    monotone: {s: -1}
  target: Sr
  task: regression
data: {about: 'Synthetic, for trying the swcc case; it backs no claim of accuracy', case: swcc, name: swcc_synthetic, synthetic: true}
evaluation: {about: Grouped k-fold cross-validation, folds: 2, inner_folds: 2, intervals: false, name: kfold}
label: vg_net
model:
  about: A net trained through the retention curve on the measured points
  budget: {iterations: 2, population: 3}
  epochs: 15
  hidden: 5
  learner: vg_net
  members: 4
  name: vg_net
  scaling: unskewed
  space:
    hidden: {high: 20.0, integer: true, low: 3.0}
  trainer: bayesian
  weight_decay: 0.0
optimizer: {about: The model's settings as given, name: none}
