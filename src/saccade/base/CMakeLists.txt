saccade_module(base PUBLIC Threads::Threads PRIVATE OpenSSL::Crypto ICU::uc nlohmann_json::nlohmann_json)
set_source_files_properties(version.cc PROPERTIES COMPILE_DEFINITIONS SACCADE_VERSION="${PROJECT_VERSION}")
