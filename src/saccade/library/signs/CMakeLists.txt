saccade_module(signs USES base image media PRIVATE hwy::hwy ${CMAKE_DL_LIBS})
target_include_directories(saccade_signs SYSTEM PRIVATE ${TESSERACT_INCLUDE})

# Highway includes this once for every instruction set.
set_source_files_properties(edges_vector.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
