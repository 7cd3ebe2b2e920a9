# These headers take most of the time of a small unit. A precompiled header suits only the options that it was made
# with, so the tests have their own.
add_library(saccade_precompiled STATIC format_instances.cc)
target_include_directories(saccade_precompiled PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(saccade_precompiled PUBLIC Eigen3::Eigen nlohmann_json::nlohmann_json)
target_precompile_headers(saccade_precompiled PRIVATE <saccade/precompiled/common.h>)

if(BUILD_TESTING)
  file(CONFIGURE OUTPUT empty.cc CONTENT "")
  add_library(saccade_precompiled_tests STATIC ${CMAKE_CURRENT_BINARY_DIR}/empty.cc)
  target_link_libraries(saccade_precompiled_tests PUBLIC saccade_precompiled GTest::gmock_main)
  # Optimising tests takes far longer than it saves.
  target_compile_options(saccade_precompiled_tests PUBLIC -O0 -fPIC)
  target_precompile_headers(saccade_precompiled_tests PRIVATE <saccade/precompiled/common.h> <gmock/gmock.h>)
endif()
