name: clay_su_tc304
about: 3,486 undrained strengths of clay, from 296 sites
case: clay_strength
credit: >-
  CLAY/10/7490 by Ching and Phoon (2014, doi:10.1139/cgj-2013-0262), distributed by ISSMGE TC304
  and copied in MAHV31/Geotecnia. Its terms, known to us second-hand, ask for acknowledgement and
  rule out use for direct profit without agreement.
caveats: >-
  The compilers converted the results of several kinds of test to one mobilised strength. Most rows
  lack some inputs. Rows that share a site's number or name were taken as one site, and rows with no
  site, with no input other than depth, or that repeat another row were left out.
downloads:
  - file: CLAY_10_7490_TC304.xlsx
    url: https://raw.githubusercontent.com/MAHV31/Geotecnia/d7587b59c626c0e08624c895de2db721917ea59b/CLAY_10_7490_TC304.xlsx
    sha256: c527bb0b9b5a7a80a7ab38f63baa9e6135745176c267116c66e447292c624862
