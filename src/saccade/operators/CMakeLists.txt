saccade_module(operators USES base kernels media models match signs)
saccade_embed(saccade_operators cities.txt)
