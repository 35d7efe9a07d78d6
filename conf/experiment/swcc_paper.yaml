# @package _global_
defaults:
  - override /case: swcc
  - override /evaluation: kfold
  - _self_

evaluation: {folds: 10}

study:
  about: The SWCC paper, curve parameters predicted by a regularised net
  runs:
    # The paper's learning rate and fixed penalty describe plain weight decay.
    vg_decay:
      - model=vg_brnn
      - model.members=1
      - model.scaling=standard
      - model.trainer=adam
      - model.learning_rate=0.001
      - model.weight_decay=0.0001
      - model.epochs=1000
      - model.validation_share=0.15
    vg_brnn: [model=vg_brnn]
    vg_net: [model=vg_net]
  tables:
    - caption: The paper's Tables 2 and 4, as mean ± SD over ten folds
      columns: [Soils, Parameter, R², MSE, MAE, RMSE]
      rows:
        - [plain, a1, 0.88 ± 0.03, 12.87 ± 1.45, 2.96 ± 0.32, 3.59 ± 0.21]
        - [plain, b1, 0.93 ± 0.02, 4.37 ± 0.51, 1.78 ± 0.15, 2.09 ± 0.12]
        - [plain, "n", 0.94 ± 0.02, 3.28 ± 0.43, 1.51 ± 0.11, 1.81 ± 0.10]
        - [saline, a1, 0.87 ± 0.03, 26.83 ± 3.22, 4.82 ± 0.53, 5.18 ± 0.31]
        - [saline, b1, 0.91 ± 0.03, 9.61 ± 1.15, 2.75 ± 0.30, 3.10 ± 0.019]
        - [saline, "n", 0.90 ± 0.03, 11.38 ± 1.37, 3.02 ± 0.33, 3.37 ± 0.20]
        - [saline, b, 0.92 ± 0.03, 3.68 ± 0.44, 1.52 ± 0.17, 1.92 ± 0.12]
        - [saline, "N", 0.94 ± 0.02, 2.89 ± 0.35, 1.35 ± 0.15, 1.70 ± 0.10]
    - caption: The paper's Table 1, Eq. 6 fitted to four tests. The fourth needs its N negative
      columns: [Test, e, T (°C), C (mol/L), a1, b1, "n", b, "N"]
      rows:
        - ["1", "0.622", "22", "0", "3.653636", "0.393699", "0.731296", –, –]
        - ["2", "0.564", "40", "0", "12.96582", "0.685902", "0.601168", –, –]
        - ["3", "0.7", "22", "0.5", "2.18159", "0.3205", "4.62404", "-0.817475", "0.73667"]
        - ["4", "0.6875", "6", "1.0", "60.35245", "1.9717287", "0.4015235", –, "6.9401843"]
