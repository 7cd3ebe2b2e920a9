saccade_module(adapt USES base media models tracking analytics PRIVATE nlohmann_json::nlohmann_json)
saccade_embed(saccade_adapt count_predictor.json)
saccade_embed(saccade_adapt pose_predictor.json)
