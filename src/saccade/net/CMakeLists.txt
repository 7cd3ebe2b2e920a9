saccade_module(net USES base PRIVATE CURL::libcurl Httplib Mosquitto)
