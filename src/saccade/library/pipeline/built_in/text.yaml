description: What is written in the picture
steps:
  ocr:
