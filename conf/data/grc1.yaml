name: grc1
about: 15 plate tests in the lunar soil simulant GRC-1
case: bevameter
credit: >-
  Measured by H. A. Oravec (PhD dissertation, Case Western Reserve University, 2009) and
  transcribed in eclipseaerospace/eclipse under Apache-2.0.
features: [b, P]
caveats: >-
  The three round plates were each tested five times, with no record of the sinkage rate. Each
  test was zeroed on its first sample. The smallest plate punches through.
downloads:
  - file: oravec2009-grc1-raw-channels.csv
    url: https://raw.githubusercontent.com/eclipseaerospace/eclipse/69fa4c83d12c197c60bd276668469ddd70a4ccca/data/literature/oravec2009-grc1-raw-channels.csv
    sha256: 953c174a96394a5bcd5acfb47da3e40b6f8a77e196b9f7fabffdb809f4b7a484
