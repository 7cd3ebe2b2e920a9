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

# Else the eighty libraries of protobuf are searched before libc for every symbol, which doubles the time to start.
add_link_options(LINKER:--as-needed)

option(BUILD_TESTING "Build the tests" ON)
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
foreach(module base kernels store index net forecast engine media models tracking output analytics shots match signs angio adapt testing training watch library live server cli)
  add_subdirectory(src/saccade/${module})
endforeach()

add_executable(schedule_sim EXCLUDE_FROM_ALL bench/schedule_sim.cc)
target_link_libraries(schedule_sim PRIVATE saccade_engine)
add_executable(histogram_bench EXCLUDE_FROM_ALL bench/histogram_bench.cc)
target_link_libraries(histogram_bench PRIVATE saccade_kernels)
add_executable(ann_bench EXCLUDE_FROM_ALL bench/ann_bench.cc)
target_link_libraries(ann_bench PRIVATE saccade_index Faiss)
add_executable(weak_match_bench EXCLUDE_FROM_ALL bench/weak_match_bench.cc)
target_link_libraries(weak_match_bench PRIVATE saccade_index)
add_executable(stent_lab EXCLUDE_FROM_ALL bench/stent_lab.cc bench/stent_trial.cc)
target_link_libraries(stent_lab PRIVATE saccade_angio saccade_testing CLI11::CLI11)
add_executable(sift_basis EXCLUDE_FROM_ALL bench/sift_basis.cc)
target_link_libraries(sift_basis PRIVATE saccade_match Eigen3::Eigen)
