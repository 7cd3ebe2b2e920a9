# A project of its own, on an installed Saccade: cmake -S examples -B /tmp/examples -DCMAKE_PREFIX_PATH=~/.local
cmake_minimum_required(VERSION 3.25)
project(SaccadeExamples LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL)
  find_package(Saccade 0.1 REQUIRED)
endif()

foreach(example count_vehicles count_with_progress count_frames track_boxes list_shots find_source)
  add_executable(${example} ${example}.cc)
  target_link_libraries(${example} PRIVATE Saccade::saccade)
endforeach()
