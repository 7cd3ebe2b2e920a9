saccade_module(pipeline USES base config store media inference output operators library)

file(GLOB built_in CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} built_in/*.yaml)
foreach(file IN LISTS built_in)
  saccade_embed(saccade_pipeline ${file})
  cmake_path(GET file STEM name)
  string(APPEND table "{\"${name}\",\n#include \"${file}.inc\"\n},\n")
endforeach()
file(CONFIGURE OUTPUT built_in.inc CONTENT "@table@" @ONLY)

set_source_files_properties(registry_test.cc PROPERTIES
  COMPILE_DEFINITIONS SACCADE_SAMPLE_PIPELINES="${CMAKE_CURRENT_SOURCE_DIR}/library_v2.db")
