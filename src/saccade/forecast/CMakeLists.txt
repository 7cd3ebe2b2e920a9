saccade_module(forecast USES base PRIVATE nlohmann_json::nlohmann_json)
