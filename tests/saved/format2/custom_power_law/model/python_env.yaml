build_dependencies:
- pip
dependencies:
- -r requirements.txt
python: 3.15.1
