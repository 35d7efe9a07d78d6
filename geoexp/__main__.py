import sys

from geoexp.cli import run_program

sys.exit(run_program())
