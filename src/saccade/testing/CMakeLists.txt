saccade_module(testing USES base image media synthetic)

if(SACCADE_LIBFUZZER)
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} --print-runtime-dir OUTPUT_VARIABLE runtimes OUTPUT_STRIP_TRAILING_WHITESPACE)
  find_library(LIBFUZZER NAMES clang_rt.fuzzer_no_main clang_rt.fuzzer_no_main-${CMAKE_SYSTEM_PROCESSOR} HINTS ${runtimes} REQUIRED)
  target_link_libraries(saccade_testing PRIVATE ${LIBFUZZER})
  target_compile_definitions(saccade_testing PRIVATE SACCADE_LIBFUZZER)
endif()
