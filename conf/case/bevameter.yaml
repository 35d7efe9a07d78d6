name: bevameter
about: Plate sinkage from pressure, plate size and sinkage rate
task: regression
target: Z
inputs: [P, b, "V?"]
groups: [test]
axis: P
extras: bevameter
columns:
  P:
    label: Pressure
    unit: kPa
    range: [0, 20000]
    typical: [1, 5000]
    aliases: [vertical pressure, applied pressure, plate pressure, stress]
    derive: [1000*F/A, 1000*F/(pi*r^2), 1000*F/(b*l)]
  b: {label: Plate size, unit: mm, range: [3, 3000], derive: [r], aliases: [plate width, width]}
  V: {label: Sinkage rate, unit: mm/s, positive: true, range: [0, 5000], aliases: [rate, velocity, speed, penetration rate, penetration velocity]}
  Z: {label: Sinkage, unit: mm, range: [0, 3000], typical: [0.3, 1000], aliases: [settlement, displacement, penetration, soil deformation]}
  F: {label: Force, unit: N, also_as: mass, aliases_needing_unit: [F, force, load, vertical force, vertical load, normal force, normal load]}
  r: {label: Plate radius, unit: mm, range: [3, 3000], derive: [d/2], aliases: [radius]}
  d: {label: Plate diameter, unit: mm, range: [6, 6000], aliases: [diameter, dia]}
  l: {label: Plate length, unit: mm, range: [3, 10000], aliases: [length]}
  A: {label: Plate area, unit: mm², positive: true, aliases_needing_unit: [A, area, plate area, contact area]}
  test: {text: true, aliases: [test id, test no, test number, run, trial]}
physics:
  members: [bekker_rate, bekker]
  monotone: {P: 1}
