find_package(CLI11 REQUIRED)
find_package(CURL REQUIRED)
find_package(DCMTK CONFIG REQUIRED)
find_package(Eigen3 REQUIRED)
find_package(hwy REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(nlohmann_json REQUIRED)
find_package(ONNX REQUIRED)
if(NOT TARGET protobuf::libprotobuf)  # conda-forge's ONNX finds it, and Debian's does not
  find_package(Protobuf REQUIRED)
endif()
find_package(OpenSSL REQUIRED COMPONENTS Crypto SSL)
find_package(Threads REQUIRED)
find_package(yaml-cpp REQUIRED)

find_package(PkgConfig REQUIRED)
pkg_check_modules(FFmpeg REQUIRED IMPORTED_TARGET libavcodec>=62 libavdevice libavformat libavutil libswresample libswscale)

# For libraries whose own package files are missing or wrong on conda-forge.
function(saccade_import target)
  cmake_parse_arguments(ARG "OPTIONAL" "HEADER" "SUFFIXES;NAMES" ${ARGN})
  find_path(${target}_INCLUDE ${ARG_HEADER} PATH_SUFFIXES ${ARG_SUFFIXES})
  find_library(${target}_LIBRARY NAMES ${ARG_NAMES})
  if(${target}_INCLUDE AND ${target}_LIBRARY)
    add_library(${target} UNKNOWN IMPORTED)
    set_target_properties(${target} PROPERTIES
      IMPORTED_LOCATION ${${target}_LIBRARY}
      INTERFACE_INCLUDE_DIRECTORIES ${${target}_INCLUDE})
  elseif(NOT ARG_OPTIONAL)
    message(FATAL_ERROR "${target} was not found")
  endif()
endfunction()

saccade_import(Cairo HEADER cairo.h SUFFIXES cairo NAMES cairo)
saccade_import(LittleCms HEADER lcms2.h NAMES lcms2)
saccade_import(PugiXml HEADER pugixml.hpp NAMES pugixml)
saccade_import(Tiff HEADER tiffio.h NAMES tiff)
saccade_import(WebP HEADER webp/decode.h NAMES webp)
saccade_import(WebPDemux HEADER webp/demux.h NAMES webpdemux)
saccade_import(Zip HEADER zip.h NAMES zip)
saccade_import(OnnxRuntime HEADER onnxruntime_cxx_api.h
  SUFFIXES onnxruntime onnxruntime/core/session NAMES onnxruntime)
if(SACCADE_OPENVINO)
  saccade_import(OpenVino OPTIONAL HEADER openvino/openvino.hpp NAMES openvino libopenvino.so.2600)
endif()
if(NOT TARGET OpenVino)
  message(STATUS "Building without OpenVINO: models will run on ONNX Runtime")
endif()

# Highway compiles a kernel once for each instruction set. These add nothing that ours use, or have vectors of no fixed
# size, which cannot be put in arrays.
set_property(TARGET hwy::hwy APPEND PROPERTY INTERFACE_COMPILE_DEFINITIONS
  "HWY_DISABLED_TARGETS=(HWY_AVX10_2|HWY_AVX3_SPR|HWY_AVX3_ZEN4|HWY_ALL_SVE|HWY_NEON_BF16|HWY_RVV)")

if(SACCADE_COUNT_ONLY)
  return()
endif()

# conda-forge's is a header alone. Debian's is a library, whose header needs the definitions that it was built with.
pkg_check_modules(HttplibLibrary QUIET IMPORTED_TARGET cpp-httplib)
find_path(HTTPLIB_INCLUDE httplib.h REQUIRED)
add_library(Httplib INTERFACE IMPORTED)
target_include_directories(Httplib INTERFACE ${HTTPLIB_INCLUDE})
target_compile_definitions(Httplib INTERFACE CPPHTTPLIB_OPENSSL_SUPPORT)
target_link_libraries(Httplib INTERFACE OpenSSL::SSL)
if(HttplibLibrary_FOUND)
  target_link_libraries(Httplib INTERFACE PkgConfig::HttplibLibrary)
endif()

saccade_import(Faiss HEADER faiss/IndexIVFPQ.h NAMES faiss)
saccade_import(FaissOpenMp HEADER omp.h NAMES gomp omp)  # to keep Faiss and its BLAS to one thread
saccade_import(Mosquitto HEADER mosquitto.h NAMES mosquitto)
saccade_import(TurboJpeg HEADER turbojpeg.h NAMES turbojpeg)
saccade_import(ZeroMq HEADER zmq.hpp NAMES zmq)
saccade_import(Zstd HEADER zstd.h NAMES zstd)
saccade_import(Sqlite HEADER sqlite3.h NAMES sqlite3)
find_path(TESSERACT_INCLUDE tesseract/capi.h REQUIRED)  # the library is loaded on first use
if(Faiss_LIBRARY MATCHES "\\.a$")  # as Debian's is
  find_library(Blas_LIBRARY openblas PATH_SUFFIXES openblas-openmp REQUIRED)
  target_link_libraries(Faiss INTERFACE FaissOpenMp ${Blas_LIBRARY})
endif()
