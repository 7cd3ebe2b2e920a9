saccade_module(kernels USES base PRIVATE hwy::hwy)

# Highway includes each of these once for every instruction set.
file(GLOB vector_sources *_vector.cc)
set_source_files_properties(${vector_sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
