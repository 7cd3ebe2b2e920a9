description: The most faces that are seen at once
for: [people, portrait, movie, interior]
steps:
  faces:
