name: pda375
about: 375 dynamic load tests of driven piles
case: pile
credit: From the thesis repository lauramps/ML-Qlim, which names no measurers and states no licence.
caveats: >-
  The source names no sites, so tests with equal diameter, length, ram weight and modulus were
  taken as one pile, and ram weights stand in for sites. Units other than kN were inferred. The
  sections of the 29 steel piles are unknown, and the first 45 tests may measure the set in
  another way.
downloads:
  - file: Database.md
    url: https://raw.githubusercontent.com/lauramps/ML-Qlim/2d1a39520202af64920c8996c4ab35144f6ba6d6/Database.md
    sha256: 9e43192accafc36d907de28619c9558c9091fd7534169d7b71b68d6b23e3ee19
