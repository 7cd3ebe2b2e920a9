saccade_module(inference
  USES base config image download forecast
  PRIVATE OnnxRuntime ONNX::onnx ONNX::onnx_proto protobuf::libprotobuf nlohmann_json::nlohmann_json
          Eigen3::Eigen ICU::uc)
saccade_embed(saccade_inference catalogue.yaml)
saccade_embed(saccade_inference imagenet.txt)
saccade_embed(saccade_inference scene_catalogue.yaml)
saccade_embed(saccade_inference scene_heads.jsonl)
set(detector ${CMAKE_CURRENT_SOURCE_DIR}/saccade-nano)
set_source_files_properties(built_in.cc PROPERTIES OBJECT_DEPENDS "${detector}.onnx;${detector}-cut.onnx"
  COMPILE_DEFINITIONS SACCADE_DETECTOR_STEM="${detector}")
if(TARGET OpenVino)
  target_link_libraries(saccade_inference PRIVATE OpenVino)
  set_source_files_properties(openvino_session.cc PROPERTIES COMPILE_DEFINITIONS SACCADE_OPENVINO)
endif()

# Protobuf's messages gain a field under ThreadSanitizer, and would no longer match ONNX's library.
if(CMAKE_CXX_FLAGS_RELEASE MATCHES "sanitize=thread")
  set_source_files_properties(
    bert_export.cc chain.cc chain_test.cc classifier_test.cc detector_test.cc detr_export.cc dinov2_export.cc embedder_test.cc
    face_finder_test.cc graph_builder.cc graph_index.cc layer_builder.cc native_plan.cc native_session_test.cc
    network.cc post_processing.cc resnet_export.cc scene_network.cc stacking.cc tensor_model_test.cc whisper_export.cc yolox_tuning.cc
    PROPERTIES COMPILE_OPTIONS -fno-sanitize=thread)
endif()
if(TARGET inference_test)
  target_compile_definitions(inference_test PRIVATE SACCADE_SAMPLES="${PROJECT_SOURCE_DIR}/tests/data")
endif()
