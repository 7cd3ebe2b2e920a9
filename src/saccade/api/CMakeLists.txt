saccade_module(public USES base media output inference shots tracking events sampling counting study library PRIVATE hwy::hwy)
target_compile_options(saccade_public PRIVATE -fvisibility-inlines-hidden)

# libsaccade.so, which gives what include/saccade/ declares and hides the rest.
add_library(saccade_api SHARED $<TARGET_OBJECTS:saccade_public>)
add_library(Saccade::saccade ALIAS saccade_api)
set_target_properties(saccade_api PROPERTIES
  OUTPUT_NAME saccade EXPORT_NAME saccade VERSION ${PROJECT_VERSION} SOVERSION 0
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exported.map)
target_include_directories(saccade_api PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_compile_features(saccade_api INTERFACE cxx_std_17)
target_link_libraries(saccade_api PRIVATE saccade_public)
target_link_options(saccade_api PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exported.map)
