saccade_module(download USES base PRIVATE CURL::libcurl ONLY download.cc)
if(SACCADE_COUNT_ONLY)
  return()
endif()
saccade_module(net USES base config download PUBLIC nlohmann_json::nlohmann_json
  PRIVATE CURL::libcurl Httplib Mosquitto OpenSSL::SSL PugiXml ZeroMq EXCLUDE download.cc)
