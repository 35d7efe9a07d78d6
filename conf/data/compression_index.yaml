name: compression_index
about: Compression index from 1,243 oedometer tests
case: custom
credit: >-
  Gathered by K. Hamdaoui from 13 sources (khl-hamdaoui/Cc-compression-index-dataset), with no
  licence stated.
target: Cc
features: [PL, PI, e0, w]
group: source
downloads:
  - file: compression_index.xlsx
    url: https://raw.githubusercontent.com/khl-hamdaoui/Cc-compression-index-dataset/3399e6156d12ec491921c532b0289f24f6a5694e/Cc%20compression%20index.xlsx
    sha256: 89c18951d450c07c2b0cf22ebdf4dc00a1f3f8027fd6e844b0a2c634ec3c60fd
