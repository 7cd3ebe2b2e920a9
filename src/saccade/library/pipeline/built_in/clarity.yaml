description: How sharp it looks, from 0 to 1
steps:
  clarity:
