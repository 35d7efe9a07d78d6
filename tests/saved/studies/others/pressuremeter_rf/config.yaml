case:
  about: Pressuremeter modulus of deep sand from index and oedometer tests
  columns:
    Dr:
      aliases: [density index]
      label: Relative density
      range: [0.0, 1.2]
    E0:
      label: Deformation modulus
      positive: true
      range: [0.0, 10000.0]
      unit: MPa
    Em:
      aliases: [Menard modulus, Ménard modulus, Epmt]
      label: Pressuremeter modulus
      positive: true
      range: [0.0, 3000.0]
      unit: MPa
    Es:
      aliases: [oedometer modulus, constrained modulus, compressive modulus, Eoed]
      derive: [(1 + e)/a]
      label: Compression modulus
      range: [0.05, 1000.0]
      unit: MPa
    Gs:
      aliases: [specific gravity of solids]
      label: Specific gravity
      range: [1.2, 5.0]
    H:
      aliases: [z, sampling depth, test depth]
      label: Depth
      range: [0.0, 1500.0]
      unit: m
    Pl:
      aliases: [Plm]
      label: Limit pressure
      positive: true
      range: [0.0, 50.0]
      unit: MPa
    a:
      aliases: [av, a1-2, coefficient of compressibility, compressibility]
      label: Compression coefficient
      positive: true
      range: [0.0, 20.0]
      typical: [0.005, 20.0]
      unit: 1/MPa
    c:
      label: Cohesion
      range: [0.0, 2000.0]
      unit: kPa
    e:
      aliases: [e0, initial void ratio, voids ratio]
      label: Void ratio
      range: [0.05, 8.0]
    mu:
      aliases: [μ, ν, nu, poisson ratio]
      label: Poisson's ratio
      range: [0.0, 0.5]
    phi:
      aliases: [φ, ϕ, internal friction angle, angle of internal friction]
      label: Friction angle
      range: [0.0, 70.0]
      unit: °
    rho:
      aliases: [ρ, bulk density, density]
      aliases_needing_unit: [γ, unit weight]
      also_as: mass
      label: Wet density
      range: [0.5, 3.5]
      unit: g/cm³
    rho_d:
      aliases: [ρd, dry bulk density]
      aliases_needing_unit: [γd, dry unit weight]
      also_as: mass
      label: Dry density
      range: [0.3, 3.0]
      unit: g/cm³
    w:
      aliases: [moisture content, moisture, wn, natural water content]
      label: Water content
      range: [0.0, 400.0]
      typical: [1.0, 400.0]
      unit: '%'
  extras: pressuremeter
  inputs: [rho_d, e, w, Gs, H, a, Es]
  name: pressuremeter
  target: Em
  task: regression
data:
  about: Synthetic, for trying the pressuremeter case; it backs no claim of accuracy
  case: pressuremeter
  features: [rho_d, e, w, Gs, H, a, Es, 'rho?', 'Dr?', 'c?', 'phi?']
  name: pressuremeter_synthetic
  synthetic: true
evaluation: {about: One grouped split into training and test rows, inner_folds: 2, intervals: false, name: holdout}
label: rf
model:
  about: Random forest
  balance_groups: false
  extra: false
  features: null
  leaf: 10
  learner: forest
  monotone: null
  name: rf
  space:
    features:
      choices: [0.35, 0.65, 1.0]
  trees: 300
optimizer: {about: The model's settings as given, iterations: 2, name: none, population: 4}
prepare: {imputations: 2, impute: multiple, outliers: drop, select_p: 0.05}
