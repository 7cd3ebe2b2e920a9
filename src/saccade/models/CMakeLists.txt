saccade_module(models
  USES base kernels net
  PRIVATE OnnxRuntime ONNX::onnx ONNX::onnx_proto protobuf::libprotobuf nlohmann_json::nlohmann_json yaml-cpp::yaml-cpp)
saccade_embed(saccade_models catalogue.yaml)
if(TARGET OpenVino)
  target_link_libraries(saccade_models PRIVATE OpenVino)
  set_source_files_properties(openvino_session.cc PROPERTIES COMPILE_DEFINITIONS SACCADE_OPENVINO)
endif()
