name: footing_capacity
about: 169 load tests of footings on sand
case: footing
credit: From hamza19901990/shallow-foundation-bearing-capacity, which names no measurers and states no licence.
caveats: >-
  The source gives no provenance and names no sites, so no resistance factor can be calibrated on
  it. Tests with equal unit weight and friction angle were taken as one sand bed, and one study can
  span several beds. The footings range from models 3 cm wide to field tests 3 m wide.
downloads:
  - file: foundation1.csv
    url: https://raw.githubusercontent.com/hamza19901990/shallow-foundation-bearing-capacity/3260fe8f9429a3618517318572ca6a369676543a/foundation1.csv
    sha256: 8907fe7e0f41108cfafcbed207026841162a6582b6047591357b302d687efdf2
