channels:
- conda-forge
dependencies:
- python=3.15.1
- pip
- pip:
  - -r requirements.txt
