saccade_module(image USES base PUBLIC Eigen3::Eigen PRIVATE hwy::hwy)

# Highway includes each of these once for every instruction set.
file(GLOB vector_sources *_vector.cc)
set_source_files_properties(${vector_sources} layers_portable.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# The runtime is linked statically and looks for a driver only when it is first used.
if(SACCADE_CUDA AND CMAKE_CUDA_COMPILER)
  target_sources(saccade_image PRIVATE histogram_cuda.cu)
  target_compile_definitions(saccade_image PRIVATE SACCADE_CUDA)
  set_source_files_properties(histogram_cuda.cu PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()
