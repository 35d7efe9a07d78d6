name: liquefaction_spt
about: 230 SPT case histories of liquefaction, from 26 earthquakes
case: liquefaction
credit: >-
  Case histories compiled by Idriss and Boulanger, as copied by Jairi and others
  (jairiidriss/neural-transfer-learning-for-soil-liquefaction-tests), with no licence stated.
caveats: >-
  The source names no earthquakes, so consecutive cases of equal magnitude were taken as one
  earthquake; one site can appear under several. Idriss and Boulanger's triggering curve was fitted
  to these cases, so its score on them is not a held-out score.
downloads:
  - file: SPT Dataset - Idriss Boulanger.xlsx
    url: https://raw.githubusercontent.com/jairiidriss/neural-transfer-learning-for-soil-liquefaction-tests/384910ec1e0a4a4996d594ca196d5846fdbb71ae/Datasets/SPT%20Dataset%20-%20Idriss%20Boulanger.xlsx
    sha256: 1c67a0bfd35b5f47f2e841f449816d85c5892d7e368e67f3f30ffb8f158e1980
