name: yinsong
about: 5,524 boring cycles of the Yinsong water diversion tunnel
case: tbm
credit: >-
  Boring records by IWHR (ChenZuyuIWHR/YS-IWHR) and rock classes logged by the site engineer
  (Dandelionslove/TBMModel). Neither states a licence.
features: [TF, torque, RPM, PR, p]
caveats: >-
  Each boring cycle was given the class logged at its chainage, and units were inferred. The
  source's file of longest cycles was left out, so weak rock is over-represented.
downloads:
  - file: d02_eigStable.csv
    url: https://raw.githubusercontent.com/ChenZuyuIWHR/YS-IWHR/06a5f081d6833ef1caf6aa79e2d35fd69d83c8a6/The%20data%20analyzed%20in%20section%205%266/d02_eigStable.csv
    sha256: 7cc1d0a87c113ed1683346f135499fbc746bb1e5179ee7a13a3a44bcd50c7562
  - file: d05_eigStable.csv
    url: https://raw.githubusercontent.com/ChenZuyuIWHR/YS-IWHR/06a5f081d6833ef1caf6aa79e2d35fd69d83c8a6/The%20data%20analyzed%20in%20section%205%266/d05_eigStable.csv
    sha256: 379847c3143cd2ea1c0d9aac9d8991c1e01487da3fece2ebe5da6953674312a0
  - file: d10_eigStable.csv
    url: https://raw.githubusercontent.com/ChenZuyuIWHR/YS-IWHR/06a5f081d6833ef1caf6aa79e2d35fd69d83c8a6/The%20data%20analyzed%20in%20section%205%266/d10_eigStable.csv
    sha256: 6184c073ca81a4e38c1a97183ce423ff4ed772d01f01bf841bc5e9289cabc435
  - file: rock_classes.xlsx
    url: https://raw.githubusercontent.com/Dandelionslove/TBMModel/ec01cc11ce2313b393ef1c43ee6f160d15d247df/TBMData/%E5%9B%B4%E5%B2%A9%E7%AD%89%E7%BA%A7%E4%BF%A1%E6%81%AF%E7%BB%9F%E8%AE%A1%E8%A1%A8-%E7%8E%B0%E5%9C%BA%E5%B7%A5%E7%A8%8B%E5%B8%88%E7%BB%9F%E8%AE%A1.xlsx
    sha256: 1869fa0e8b81003e3c3ad9d786e69d45f5ce8bfd03ae1869fd5ea4af3d92694f
