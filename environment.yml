# What a build needs, nvcc included, for machines without root. scripts/run and scripts/test make this environment
# when something is missing, and then add the optional gnuplot and cmocka.
name: memlens
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Where a driver is installed, the solver keeps to that driver's major version.
  - cuda-version >=12.4,<13.3
  - cuda-nvcc
  - cuda-cudart-dev
  - cuda-cudart-static
  - c-compiler
  - cxx-compiler
  - cmake >=3.25
  - make
  - libhwloc >=2
  - jansson
  - zlib
  - benchmark >=1.7.1
