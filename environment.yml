# What building, testing and using hunch needs. ./dev installs it where there is no apt or no root.
name: hunch
channels:
  - conda-forge
  - nodefaults
dependencies:
  - catch2
  - cli11
  - cmake >=3.25
  - cxx-compiler
  - eigen
  - expat
  - fast_float
  - fmt
  - libboost-devel
  - libmatio
  - libutf8proc
  - libzip
  - ninja
  - nlohmann_json
  - python
  - xxhash
  - zlib
