if(BUILD_TESTING)
  saccade_module(testing USES base media models analytics)
endif()
