saccade_module(sampling USES base image media inference shots motion tracking events PRIVATE nlohmann_json::nlohmann_json)
saccade_embed(saccade_sampling count_predictor.json)
saccade_embed(saccade_sampling pose_predictor.json)
