description: The cities that are written or spoken of
steps:
  ocr:
  speech:
  entities: {from: [ocr, speech]}
  select: {from: entities, list: cities, kinds: [place], spelling: loose}
