description: Which of your logos it shows; name them with --set logo.pictures=FOLDER
steps:
  ocr:
  logo: {from: [sampler, ocr]}
