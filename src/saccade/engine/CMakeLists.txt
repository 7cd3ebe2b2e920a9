saccade_module(engine USES base forecast PRIVATE nlohmann_json::nlohmann_json)
