saccade_module(enhance USES base image forecast graph media output PRIVATE hwy::hwy)

# Highway includes this once for every instruction set.
set_source_files_properties(xray_vector.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
saccade_embed(saccade_enhance enhance_forecast.json)
