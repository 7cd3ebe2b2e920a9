description: One of 12 coarse classes
steps:
  class:
