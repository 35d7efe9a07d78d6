name: clay_strength
about: Mobilised undrained strength of clay from stress history, index tests and the cone
task: regression
target: su
# Each is used where the table has it, or can derive it.
inputs: ["depth?", "sv_eff?", "OCR?", "sp?", "LL?", "PL?", "PI?", "w?", "LI?", "qnet?", "Bq?"]
# A power law needs every one of its inputs on a row, and few rows have all of those.
power_law_inputs: [sv_eff, OCR]
groups: [site, borehole]
columns:
  su:
    label: Undrained strength
    symbol: s_u
    unit: kPa
    positive: true
    range: [0, 10000]
    typical: [2, 2000]
    aliases: [su(mob), su mob, cu, undrained shear strength, mobilised strength, mobilized strength]
  depth: {label: Depth, symbol: z, unit: m, range: [0, 1000], aliases: [z, sample depth]}
  sv:
    label: Total vertical stress
    symbol: σ_v
    unit: kPa
    range: [0, 30000]
    typical: [3, 10000]
    aliases: [σv, σv0, σvo, sv0, svo, sigma_v, total stress, total overburden]
  sv_eff:
    label: Effective vertical stress
    symbol: σ′_v
    unit: kPa
    positive: true
    range: [0, 30000]
    typical: [3, 10000]
    derive: [sp/OCR]
    # Some workbooks print the prime as ¢.
    aliases: [σ'v, σ'v0, σ'vo, σv', σv0', s'v, s'v0, s'vo, s¢vo, sigma_v_eff, effective stress, vertical effective stress, effective overburden]
  sp:
    label: Preconsolidation stress
    symbol: σ′_p
    unit: kPa
    positive: true
    range: [0, 100000]
    typical: [5, 30000]
    derive: [OCR*sv_eff]
    aliases: [σ'p, σp', σp, s'p, s¢p, pc, p'c, sigma_p, preconsolidation pressure, yield stress]
  OCR: {label: Overconsolidation ratio, positive: true, range: [0, 1000], derive: [sp/sv_eff]}
  LL: {label: Liquid limit, unit: "%", range: [0, 1000], typical: [5, 1000], aliases: [wL]}
  PL: {label: Plastic limit, unit: "%", range: [0, 500], typical: [2, 500], aliases: [wP]}
  PI: {label: Plasticity index, unit: "%", range: [0, 1000], typical: [2, 1000], derive: [LL - PL], aliases: [Ip]}
  w: {label: Water content, unit: "%", range: [0, 1500], typical: [3, 1500], aliases: [wn, moisture content, natural water content]}
  LI: {label: Liquidity index, range: [-5, 30], derive: [(w - PL)/PI], aliases: [IL]}
  qt:
    label: Corrected cone resistance
    symbol: q_t
    unit: kPa
    positive: true
    range: [0, 100000]
    typical: [50, 50000]
    aliases: [cone resistance]
  qnet: {label: Net cone resistance, symbol: q_net, unit: kPa, range: [-5000, 100000], typical: [30, 50000], derive: [qt - sv]}
  u2: {label: Cone pore pressure, unit: kPa, range: [-1000, 20000]}
  Bq: {label: Pore pressure ratio, symbol: B_q, range: [-2, 3]}
  site: {text: true, aliases: [site id, site name, project]}
  borehole: {text: true, aliases: [BH, hole, boring]}
physics:
  monotone: {sv_eff: 1, OCR: 1, sp: 1, qnet: 1}
equations:
  mesri:
    about: Strength as a share of the preconsolidation stress
    formula: k*sp
    constants: {k: 0.22}
    source: Mesri 1975
  jamiolkowski:
    about: Strength from the effective stress and the overconsolidation ratio
    formula: S*sv_eff*OCR^m
    constants: {S: 0.23, m: 0.8}
    source: Jamiolkowski et al. 1985
    range: {PI: [0, 60]}
  cone_factor:
    about: Net cone resistance over the cone factor
    formula: qnet/Nkt
    constants: {Nkt: 14}
    source: Robertson and Cabal 2022
