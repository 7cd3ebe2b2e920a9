name: saccade
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Build
  - ccache=4
  - cmake=4
  - gxx=15
  - ninja=1
  - pkg-config
  # Libraries
  - cairo=1.18
  - cli11=2.7
  - cpp-httplib=0.43
  - cppzmq=4.11
  - dcmtk=3.7
  - eigen=5.0
  - ffmpeg=8.1=lgpl*
  - icu
  - libcurl=8
  - libfaiss=1.10=cpu_openblas*
  - libhwy=1.4
  - libopenblas=*=*openmp* # the other build starts threads that spin, in every run of the program
  - libopenvino=2026.0.0 # ./dev takes the headers of this same version from Intel's wheel
  - libopenvino-intel-cpu-plugin=2026.0.0
  - libopenvino-onnx-frontend=2026.0.0
  - libsqlite=3
  - libtiff=4
  - mosquitto=2.0
  - nlohmann_json=3.12
  - onnx=1.21
  - onnxruntime-cpp=1.24=*cpu*
  - openssl=3
  - tesseract=5
  - yaml-cpp=0.8
  - zeromq=4.3
  - zlib
  - zstd=1.5
  # Tests, benchmarks and linters
  - clang-22 # for the asan preset, and the headers that clang-tidy needs
  - clang-tools=22
  - compiler-rt22
  - curl=8
  - eslint=10
  - etcd=3
  - gtest=1.18
  - kubernetes-client=1.34
  - kubernetes-server=1.34
  - mediamtx=1
  - mypy=2
  - pip
  - playwright-python=1
  - pydicom=3
  - pytest
  - python=3.11
  - rattler-build=0.63
  - ruff=0.16
  - scipy=1
  - shellcheck=0.11
