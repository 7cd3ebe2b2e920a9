saccade_module(operators USES base image media inference events sampling counting match signs)
saccade_embed(saccade_operators cities.txt)
