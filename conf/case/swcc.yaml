name: swcc
about: Degree of saturation from suction, void ratio, grading, temperature and salinity
task: regression
target: Sr
inputs: [s, e, Gs, d10, d30, d60, Cu, Cc, T, C]
groups: [soil]
curve: soil
axis: s
extras: swcc
columns:
  s:
    label: Suction
    unit: kPa
    also_as: head
    range: [0, 2000000]
    aliases: [matric suction, matric potential, water potential, ψ]
    aliases_needing_unit: [head, suction head, pressure head, tension, h, pF, pF value]
  e: {label: Void ratio, range: [0.05, 30], aliases: [e0, initial void ratio, voids ratio]}
  Gs: {label: Specific gravity, range: [1.2, 5], aliases: [specific gravity of solids]}
  d10: {unit: mm, positive: true, range: [0, 100], aliases: [effective size]}
  d30: {unit: mm, positive: true, range: [0, 200]}
  d60: {unit: mm, positive: true, range: [0, 300]}
  Cu: {label: Uniformity coefficient, range: [1, 1000000], derive: [d60/d10], aliases: [coefficient of uniformity]}
  Cc: {label: Curvature coefficient, range: [0, 1000000], derive: [d30^2/(d10*d60)], aliases: [coefficient of curvature]}
  T: {label: Temperature, unit: °C, range: [-40, 200], default: 22, aliases: [temp]}
  C: {label: Salinity, unit: mol/L, range: [0, 12], default: 0, aliases: [salt concentration, concentration]}
  Sr:
    label: Degree of saturation
    # Measured values pass 1 where the void ratio comes from another specimen.
    range: [0, 1.3]
    ceiling: 1
    derive: [theta*(1 + e)/e, w/100*Gs/e]
    aliases: [saturation]
  theta: {label: Volumetric water content, range: [0, 1], restates_target: true, aliases: [θ, θw, VWC]}
  w: {label: Gravimetric water content, unit: "%", range: [0, 1500], typical: [1, 1500], restates_target: true, aliases: [GWC, gravimetric moisture content]}
  soil: {text: true, aliases: [soil id, soil no, soil name, sample, sample id, specimen]}
physics:
  members: [vg_net]
  monotone: {s: -1}
