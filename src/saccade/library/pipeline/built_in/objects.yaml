description: The people, animals, vehicles and things in it
steps:
  objects:
