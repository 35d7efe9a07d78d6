name: footing
about: Ultimate bearing pressure of a footing on sand
task: regression
target: qu
inputs: [B, D, LoverB, gamma, phi]
groups: [site, bed]
columns:
  qu:
    label: Ultimate pressure
    symbol: q_u
    unit: kPa
    positive: true
    range: [0, 100000]
    typical: [10, 50000]
    aliases: [qult, bearing capacity, ultimate bearing capacity]
  B: {label: Width, unit: m, positive: true, range: [0, 30], aliases: [footing width]}
  D: {label: Depth of the base, unit: m, range: [0, 30], aliases: [Df, depth, embedment, embedment depth]}
  L: {label: Length, unit: m, positive: true, range: [0, 1000], aliases: [footing length]}
  LoverB: {label: Length over width, symbol: L/B, range: [1, 10000], derive: [L/B], aliases: [L/B]}
  gamma: {label: Effective unit weight, unit: kN/m³, also_as: mass, range: [4, 30], aliases: [γ, unit weight]}
  phi: {label: Friction angle, unit: °, range: [10, 55], aliases: [φ, ϕ, degree, angle of internal friction]}
  site: {text: true, aliases: [site id, site name, project]}
  bed: {text: true, aliases: [sand bed]}
physics:
  terms:
    - {gamma: 1, B: 1}
    - {gamma: 1, D: 1}
  monotone: {D: 1, gamma: 1, phi: 1}
# Recalibration fits a multiplier to each term: a for the surcharge, and b for the sand's weight.
equations:
  vesic:
    about: Bearing capacity with shape and depth factors
    formula: >-
      t = tan(radians(phi));
      N_q = exp(pi*t)*tan(radians(45 + phi/2))^2;
      N_gamma = 2*(N_q + 1)*t;
      s_q = 1 + t/LoverB;
      s_gamma = 1 - 0.4/LoverB;
      k = where(D <= B, D/B, atan(D/B));
      d_q = 1 + 2*t*(1 - sin(radians(phi)))^2*k;
      a*gamma*D*N_q*s_q*d_q + b*0.5*gamma*B*N_gamma*s_gamma
    constants: {a: 1, b: 1}
    source: Vesić 1975
    range: {phi: [0, 50]}
  meyerhof:
    about: Bearing capacity with shape and depth factors
    formula: >-
      K_p = tan(radians(45 + phi/2))^2;
      N_q = exp(pi*tan(radians(phi)))*K_p;
      N_gamma = (N_q - 1)*tan(radians(1.4*phi));
      s = 1 + 0.1*K_p/LoverB;
      d = 1 + 0.1*sqrt(K_p)*(D/B);
      s*d*(a*gamma*D*N_q + b*0.5*gamma*B*N_gamma)
    constants: {a: 1, b: 1}
    source: Meyerhof 1963
    range: {phi: [10, 50]}
design:
  # A sand bed is no site, so a table that names none gets no resistance factor.
  sites: [site]
