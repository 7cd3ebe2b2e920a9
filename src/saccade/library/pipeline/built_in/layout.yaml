description: Its shape, and any bars around it
steps:
  layout:
