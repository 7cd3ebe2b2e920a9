description: The people, places and organisations that are written or spoken of
steps:
  ocr:
  speech:
  entities: {from: [ocr, speech]}
