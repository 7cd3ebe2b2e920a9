saccade_module(operators USES base image media inference match signs)
saccade_embed(saccade_operators cities.txt)
