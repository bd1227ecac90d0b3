# Current libraries and tools from conda-forge, which build and test Posewire on any Linux. ./dev
# and the Dockerfile install these. tools/packages.txt has Debian 12's.
name: posewire
channels:
  - conda-forge
dependencies:
  # Tools.
  - binutils
  - ccache
  - cmake=4
  - gcc=16
  - gxx=16
  - mold
  - ninja
  - nodejs=26
  - pkg-config
  # Libraries. gRPC's version decides protobuf's and Abseil's.
  - cli11=2.7
  - draco=1.5
  - libabseil
  - libgrpc=1.83
  - libhiredis=1.3
  - libhwy=1.4
  - libiconv
  - libmicrohttpd=1
  - libprotobuf
  - libutf8proc
  - libwebsockets=4.3
  - meshoptimizer=1
  - nlohmann_json=3
  - openssl=3
  - prometheus-cpp=1.3
  - pugixml
  - spdlog=1
  - sqlitecpp=3
  - uriparser
  - xxhash
  - yaml-cpp=0.8
  - zlib
  - zstd
  # Only for the tests.
  - curl
  - gmock
  - grpcio
  - gtest
  - jsonschema
  - protobuf
  - pyyaml
  - valkey-server=9
