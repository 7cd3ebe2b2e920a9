saccade_module(config USES base PUBLIC yaml-cpp::yaml-cpp)
