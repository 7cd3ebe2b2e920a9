saccade_module(output USES base kernels tracking PUBLIC nlohmann_json::nlohmann_json PRIVATE Cairo)
