# ./dev package builds this. The versions are those of environment.yml.
context:
  openvino: 2026.0.0

package:
  name: saccade
  version: 0.1.0

source:
  path: ../..

build:
  script:
    # conda-forge has OpenVINO's libraries but not its headers, which ./dev took from Intel's wheel.
    - mkdir headers && cp -r "${{ env.get('OPENVINO_HEADERS') }}" headers/openvino
    - >-
      cmake $CMAKE_ARGS -G Ninja -B out -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_FLAGS_RELEASE="-O2 -DNDEBUG"
      -DBUILD_TESTING=OFF -DSACCADE_CUDA=OFF -DOpenVino_INCLUDE="$PWD/headers"
    - cmake --build out --parallel "$CPU_COUNT"
    - cmake --install out

requirements:
  build:
    - cmake 4.*
    - gxx_linux-64 15.*
    - ninja
    - pkg-config
    - sysroot_linux-64 2.34.*
  host:
    - cairo 1.18.*
    - cli11 2.7.*
    - cpp-httplib 0.43.*
    - cppzmq 4.11.*
    - dcmtk 3.7.*
    - eigen 5.0.*
    - ffmpeg 8.1.* lgpl*
    - fontconfig
    - icu
    - libabseil
    - libcurl 8.*
    - libfaiss 1.10.* cpu_openblas*
    - libhwy 1.4.*
    - libopenvino ${{ openvino }}.*
    - libprotobuf
    - libsqlite 3.*
    - lcms2 2.*
    - libjpeg-turbo 3.*
    - libwebp-base 1.*
    - libtiff 4.*
    - libzip
    - pugixml
    - mosquitto 2.0.*
    - nlohmann_json 3.12.*
    - onnx 1.21.*
    - onnxruntime-cpp 1.24.* *cpu*
    - openssl 3.*
    - tesseract 5.*
    - yaml-cpp 0.8.*
    - zeromq 4.3.*
    - zlib
    - zstd 1.5.*
  run:
    - dcmtk 3.7.*
    - ffmpeg 8.1.* lgpl*
    - libfaiss 1.10.* cpu_openblas*
    - libopenblas * *openmp*
    - libopenvino-intel-cpu-plugin ${{ openvino }}.*
    - libopenvino-onnx-frontend ${{ openvino }}.*
    - mosquitto 2.0.*
    - onnx 1.21.*
    - onnxruntime-cpp 1.24.* *cpu*
    - tesseract 5.*

tests:
  - script:
      - saccade doctor
      - ffmpeg -v error -f lavfi -i testsrc2=d=2 -c:v mpeg4 clip.mkv
      - saccade shots clip.mkv

about:
  summary: Counts, tracks, and finds shots and copies in video
  license: Apache-2.0
  license_file: LICENSE
