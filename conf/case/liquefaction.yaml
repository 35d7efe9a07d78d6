name: liquefaction
about: Whether a layer of sand liquefies, from the earthquake and the SPT
task: classification
target: liquefied
inputs: [M, amax, depth, sv, sv_eff, N160, FC, "water_depth?"]
groups: [earthquake]
# From the best outcome to the worst, so that the unsafe error is a missed liquefaction.
classes: ["no", "yes"]
columns:
  liquefied:
    label: Liquefied
    text: true
    aliases: [liq, liquefaction]
    label_aliases:
      "no": ["0", "n", "false", not liquefied, not_liquefied, non-liquefied, no liquefaction]
      "yes": ["1", "y", "true", liquefied, liquefaction]
  M: {label: Moment magnitude, range: [3, 10], aliases: [Mw, magnitude]}
  amax: {label: Peak ground acceleration, symbol: a_max, unit: g, positive: true, range: [0, 3], aliases: [PGA, a_max]}
  depth: {label: Depth, symbol: z, unit: m, positive: true, range: [0, 100], aliases: [z, avg depth, average depth, critical depth]}
  water_depth: {label: Depth of the water table, symbol: z_w, unit: m, range: [0, 100], aliases: [GWT, depth GWT, water table, groundwater depth]}
  sv:
    label: Total vertical stress
    symbol: σ_v
    unit: kPa
    positive: true
    range: [0, 2500]
    typical: [10, 2500]
    aliases: [σv, σv0, σvo, sv0, sigma_v, Vv, total stress]
  sv_eff:
    label: Effective vertical stress
    symbol: σ′_v
    unit: kPa
    positive: true
    range: [0, 2500]
    typical: [8, 2500]
    aliases: [σ'v, σ'v0, σ'vo, σv', s'v, sigma_v_eff, V'v, effective stress, vertical effective stress]
  N160: {label: Corrected blow count, symbol: "N_1,60", range: [0, 150], aliases: [(N1)60, N1_60, "N1,60"]}
  FC: {label: Fines content, unit: "%", range: [0, 100], aliases: [fines]}
  earthquake: {text: true, aliases: [event, earthquake name]}
physics:
  # The cyclic stress ratio, but for a constant and the depth factor.
  terms:
    - {amax: 1, sv: 1, sv_eff: -1}
  monotone: {M: 1, amax: 1, N160: -1}
equations:
  idriss_boulanger:
    about: Liquefaction where the cyclic stress ratio exceeds the resistance
    formula: >-
      alpha = -1.012 - 1.126*sin(depth/11.73 + 5.133);
      beta = 0.106 + 0.118*sin(depth/11.28 + 5.142);
      r_d = exp(alpha + beta*M);
      CSR = 0.65*amax*r_d*(sv/sv_eff);
      N = N160 + exp(1.63 + 9.7/(FC + 0.01) - (15.7/(FC + 0.01))^2);
      CRR = exp(N/14.1 + (N/126)^2 - (N/23.6)^3 + (N/25.4)^4 - C0);
      MSF = min(6.9*exp(-M/4) - 0.058, 1.8);
      C_sigma = min(1/(18.9 - 2.55*sqrt(min(N, 37))), 0.3);
      K_sigma = min(1 - C_sigma*ln(sv_eff/101.325), 1.1);
      CSR > CRR*MSF*K_sigma
    constants: {C0: 2.8}
    source: Idriss and Boulanger 2008
    range: {depth: [0, 20]}
