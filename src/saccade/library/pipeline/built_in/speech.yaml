description: What is said
steps:
  speech:
