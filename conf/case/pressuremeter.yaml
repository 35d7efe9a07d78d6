name: pressuremeter
about: Pressuremeter modulus of deep sand from index and oedometer tests
task: regression
target: Em
inputs: [rho_d, e, w, Gs, H, a, Es]
extras: pressuremeter
columns:
  rho_d: {label: Dry density, unit: g/cm³, also_as: mass, range: [0.3, 3], aliases: [ρd, dry bulk density], aliases_needing_unit: [γd, dry unit weight]}
  e: {label: Void ratio, range: [0.05, 8], aliases: [e0, initial void ratio, voids ratio]}
  w: {label: Water content, unit: "%", range: [0, 400], typical: [1, 400], aliases: [moisture content, moisture, wn, natural water content]}
  Gs: {label: Specific gravity, range: [1.2, 5], aliases: [specific gravity of solids]}
  H: {label: Depth, unit: m, range: [0, 1500], aliases: [z, sampling depth, test depth]}
  a: {label: Compression coefficient, unit: 1/MPa, positive: true, range: [0, 20], typical: [0.005, 20], aliases: [av, a1-2, coefficient of compressibility, compressibility]}
  Es:
    label: Compression modulus
    unit: MPa
    range: [0.05, 1000]
    derive: [(1 + e)/a]
    aliases: [oedometer modulus, constrained modulus, compressive modulus, Eoed]
  Em: {label: Pressuremeter modulus, unit: MPa, positive: true, range: [0, 3000], aliases: [Menard modulus, Ménard modulus, Epmt]}
  rho: {label: Wet density, unit: g/cm³, also_as: mass, range: [0.5, 3.5], aliases: [ρ, bulk density, density], aliases_needing_unit: [γ, unit weight]}
  Dr: {label: Relative density, range: [0, 1.2], aliases: [density index]}
  c: {label: Cohesion, unit: kPa, range: [0, 2000]}
  phi: {label: Friction angle, unit: °, range: [0, 70], aliases: [φ, ϕ, internal friction angle, angle of internal friction]}
  E0: {label: Deformation modulus, unit: MPa, positive: true, range: [0, 10000]}
  Pl: {label: Limit pressure, unit: MPa, positive: true, range: [0, 50], aliases: [Plm]}
  mu: {label: Poisson's ratio, range: [0, 0.5], aliases: [μ, ν, nu, poisson ratio]}
