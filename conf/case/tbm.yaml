name: tbm
about: Rock mass class from rock properties and tunnel-boring records
task: classification
target: rock_class
inputs: [UCS, BTS, Kv, CAI, E0, mu, PR, RPM, TF]
groups: [stretch]
# From the best rock to the worst.
classes: [I, II, III, IV, V, VI]
extras: tbm
columns:
  UCS: {label: Uniaxial compressive strength, unit: MPa, range: [0, 600], aliases: [σc, Rc, compressive strength, unconfined compressive strength]}
  BTS: {label: Brazilian tensile strength, unit: MPa, range: [0, 60], aliases: [σt, tensile strength]}
  Kv: {label: Integrity index, range: [0, 1], aliases: [rock integrity index, intactness index]}
  CAI: {label: Cerchar abrasivity index, range: [0, 10], aliases: [abrasivity, abrasivity index]}
  E0: {label: Deformation modulus, unit: GPa, range: [0, 200]}
  mu: {label: Poisson's ratio, range: [0, 0.5], aliases: [μ, ν, nu, poisson ratio]}
  PR: {label: Penetration rate, unit: mm/min, range: [0, 500], aliases: [net tunneling rate, net tunnelling rate, advance rate]}
  RPM: {label: Cutterhead speed, unit: rpm, range: [0, 40], aliases: [rotation speed, rotational speed]}
  TF: {label: Thrust, unit: kN, also_as: mass, range: [0, 300000], typical: [200, 300000], aliases: [thrust force, cutterhead thrust, total thrust]}
  torque: {label: Cutterhead torque, unit: kN·m, also_as: mass, range: [0, 100000]}
  p: {label: Penetration per revolution, unit: mm, range: [0, 200], aliases: [penetration]}
  rock_class: {label: Rock class, text: true, aliases: [class, rock mass class, rock mass classification, rock grade, grade]}
  stretch: {text: true}
  lithology: {text: true, aliases: [rock type]}
physics:
  # The field and torque penetration indices: thrust and torque for each mm a revolution.
  terms:
    - {TF: 1, RPM: 1, PR: -1}
    - {torque: 1, RPM: 1, PR: -1}
