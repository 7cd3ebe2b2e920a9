saccade_module(angio USES base kernels forecast engine media output)
saccade_embed(saccade_angio enhance_forecast.json)
