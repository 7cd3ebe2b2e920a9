cmake_minimum_required(VERSION 3.25)
project(Saccade VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
# One unit per module: most of a file's time goes on the same templates of std::format and JSON.
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow;-Wno-missing-field-initializers>")

# The modules also go into libsaccade.so, which lets none of their symbols be replaced.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-fno-semantic-interposition>")

# So that plain code computes on Arm what it does on x86, where a char is signed and a product is rounded before a sum.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-fsigned-char;-ffp-contract=off>")
endif()

# Else the eighty libraries of protobuf are searched before libc for every symbol, which doubles the time to start.
add_link_options(LINKER:--as-needed)

# What is installed looks for its libraries beside it, and where they were at the build.
set(CMAKE_INSTALL_LIBDIR lib CACHE PATH "Libraries, under the prefix")
include(GNUInstallDirs)
list(APPEND CMAKE_INSTALL_RPATH "$ORIGIN/../${CMAKE_INSTALL_LIBDIR}")
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

option(SACCADE_LIBFUZZER "Let the tests run libFuzzer; needs Clang and a sanitizer" OFF)
if(SACCADE_LIBFUZZER)
  add_compile_options(-fsanitize-coverage=inline-8bit-counters,pc-table)
endif()
option(BUILD_TESTING "Build the tests" ON)
option(SACCADE_COUNT_ONLY "Build only saccade-count, which needs fewer libraries" OFF)
option(SACCADE_OPENVINO "Use OpenVINO when it is found" ON)
option(SACCADE_CUDA "Build the GPU kernels when nvcc is found" ON)
if(BUILD_TESTING)
  enable_testing()
  find_package(GTest CONFIG REQUIRED)
  include(GoogleTest)
endif()

if(SACCADE_CUDA)
  include(cmake/Cuda.cmake)
endif()
include(cmake/Dependencies.cmake)
include(cmake/Module.cmake)

# In layer order: a module may use only those before it.
set(modules precompiled base base/config base/store image net forecast media output inference shots
  counting/motion counting/tracking counting/events counting/sampling counting/synthetic counting counting/training
  counting/study counting/live
  library/index library/match library/signs library/operators library library/pipeline
  enhance/graph enhance fleet fleet/cluster server api cli testing)
if(SACCADE_COUNT_ONLY)
  list(FILTER modules EXCLUDE REGEX "store|synthetic|training|study|live|library|enhance|fleet|server|api|testing")
endif()
foreach(module IN LISTS modules)
  add_subdirectory(src/saccade/${module})
endforeach()
if(SACCADE_COUNT_ONLY)
  return()
endif()
# Else CMake leaves room for the installed RPATH as empty entries, each of which means the working directory.
set_target_properties(saccade saccade_api PROPERTIES BUILD_WITH_INSTALL_RPATH ON)
include(cmake/Python.cmake OPTIONAL)

list(JOIN modules , in_order)
add_custom_target(layers COMMENT "Checking the layers" COMMAND ${CMAKE_COMMAND} -DMODULES=${in_order}
  -DSOURCES=${PROJECT_SOURCE_DIR}/src/saccade -P ${PROJECT_SOURCE_DIR}/cmake/CheckLayers.cmake)
add_dependencies(saccade layers)

include(cmake/Install.cmake)
if(BUILD_TESTING)
  add_subdirectory(examples EXCLUDE_FROM_ALL)  # for the linter; the tests build them on an installed copy
endif()

add_subdirectory(bench EXCLUDE_FROM_ALL)
