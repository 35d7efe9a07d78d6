import os

from geoexp.parallel import SINGLE_THREAD_ENVIRONMENT

# Before NumPy loads, since the test processes already fill the cores.
os.environ.update(SINGLE_THREAD_ENVIRONMENT)
