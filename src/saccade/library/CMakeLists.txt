saccade_module(library USES base image store index media inference output match PRIVATE Eigen3::Eigen ICU::uc)
saccade_embed(saccade_library schema.sql)
saccade_embed(saccade_library schema_3.sql)

set_source_files_properties(library_test.cc PROPERTIES
  COMPILE_DEFINITIONS SACCADE_SAMPLE_LIBRARY="${CMAKE_CURRENT_SOURCE_DIR}/library_v2.db")
saccade_embed(saccade_library face_mean.txt)
