name: unsoda
about: Laboratory drying curves of 546 soils
case: swcc
credit: >-
  UNSODA 2.0 by Nemes, Schaap, Leij and Wösten (2001), in K. Seki's SQLite conversion, which
  gives it as US public domain.
features: [s, e, finer_2um, finer_20um, finer_50um, finer_200um, finer_500um]
group: study
caveats: >-
  Only soils measured with water were kept, and only those with a bulk density, five points or
  more, a grading down to 2 µm and no saturation above 1.2. A missing specific gravity was taken
  as 2.65.
downloads:
  - file: unsoda.sqlite
    url: https://raw.githubusercontent.com/sekika/sekika.github.io/9dc51d920ceb6258e5e93b6eed50526016cde783/file/unsoda/unsoda.sqlite
    sha256: e47af5f5d7f81773e2e8beeaed1f00e77d176e8e27a5a008f891f783fc621600
