# The models that Saccade can fetch. Each entry is a manifest, as described in docs/models.md, with a source
# unless it is built in.
- name: saccade-nano
  description: The default, built in; people and vehicles from a fixed camera
  licence: Apache-2.0
  head: fixed-camera

- name: yolox-nano
  description: COCO's 80 classes, made for CPUs
  licence: Apache-2.0
  source:
    url: https://github.com/Megvii-BaseDetection/YOLOX/releases/download/0.1.1rc0/yolox_nano.onnx
    sha256: c789161ed43c8269fcd4e67c67eeeb4e80c622da2eb296a20bc6007bd18a0b7d
    bytes: 3659407
  head: yolox
  input: &yolox_input {channels: bgr, range: 255, fit: pad, size: any}
  classes: coco

- name: yolox-tiny
  description: More accurate, for 6 times the work
  licence: Apache-2.0
  source:
    url: https://github.com/Megvii-BaseDetection/YOLOX/releases/download/0.1.1rc0/yolox_tiny.onnx
    sha256: 427cc366d34e27ff7a03e2899b5e3671425c262ea2291f88bb942bc1cc70b0f7
    bytes: 20219662
  head: yolox
  input: *yolox_input
  classes: coco

- name: yolox-s
  description: More accurate still, for 10 times the work
  licence: Apache-2.0
  source:
    url: https://github.com/Megvii-BaseDetection/YOLOX/releases/download/0.1.1rc0/yolox_s.onnx
    sha256: c5c2d13e59ae883e6af3b45daea64af4833a4951c92d116ec270d9ddbe998063
    bytes: 35858002
  head: yolox
  input: *yolox_input
  classes: coco

- name: detr-resnet-50
  description: From Hugging Face, converted to ONNX on arrival; 30 times the work
  licence: Apache-2.0
  source:
    hub: facebook/detr-resnet-50
    revision: 1d5f47bd3bdd2c4bbfa585418ffe6da5028b4c0b
    file: model.safetensors
    sha256: 830f5e2eeaada8c8c8281779dcc8ab12833972eb8514ed0a35be6c1d4420ad81
    bytes: 166587896
    export: detr-resnet-50
  head: detr
  input: {channels: rgb, range: 1, mean: [0.485, 0.456, 0.406], std: [0.229, 0.224, 0.225], fit: stretch, size: any}
  classes: coco91

- name: movenet-lightning
  description: Google's MoveNet, for 'saccade pose'
  licence: Apache-2.0
  source:
    hub: Xenova/movenet-singlepose-lightning
    revision: ed0f314bb7356fd1dbf1e4f52c2d40791bf6534f
    file: onnx/model.onnx
    sha256: 1ad4f8d6c2f776a9967db3993c9ca740bc350104f9d37c151dc183fc29a464ad
    bytes: 9413268
  head: movenet

- name: dinov2-small
  description: Describes pictures for search; converted to ONNX on arrival
  licence: Apache-2.0
  source:
    hub: facebook/dinov2-small
    revision: ed25f3a31f01632728cabb09d1542f84ab7b0056
    file: model.safetensors
    sha256: ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1
    bytes: 88249960
    export: dinov2-small
  head: embedding
  input: {size: 168x168}

- name: siglip-base
  description: Finds pictures by what they show; converted to ONNX on arrival
  licence: Apache-2.0
  source:
    hub: google/siglip-base-patch16-224
    revision: 7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed
    file: model.safetensors
    sha256: 2c63cb7d1f2e95ba501893cbb8faeb4ea9a3af295498d35097126228659c2af8
    bytes: 812672320
    export: siglip
    vocabulary: {sha256: c6e405cb7c670d56636a9402c81023a55bc6c3c53d89cf02b92f5c5005bfe920, bytes: 2399357}
  head: siglip

- name: yunet
  description: Finds faces
  licence: Apache-2.0
  source:
    url: https://github.com/ShiqiYu/libfacedetection.train/raw/02246e79b1e976c83d1e135a85e0628120c93769/onnx/yunet_n_dynamic.onnx
    sha256: 104ee26c71d5c270ce79a6b3dced91c91013260d29a6bf18f9296c5b8c4c2b12
    bytes: 322906
  head: yunet

- name: resnet18
  description: Names what a picture shows; converted to ONNX on arrival
  licence: Apache-2.0
  source:
    hub: timm/resnet18.a1_in1k
    revision: 491b427b45c94c7fb0e78b5474cc919aff584bbf
    file: model.safetensors
    sha256: 80c49dee3da4822c009c5a7fe591e9223c5a2cfcf95a4067ca4dfb5a7b89c612
    bytes: 46807446
    export: resnet18
  head: classifier
  input: {size: any}
  classes: imagenet

- name: whisper-tiny
  description: Transcribes speech, fastest; converted to ONNX on arrival
  licence: Apache-2.0
  source:
    hub: openai/whisper-tiny
    revision: 169d4a4341b33bc18d8881c4b69c2e104e1cc0af
    file: model.safetensors
    sha256: 7ebd0e69e78190ffe1438491fa05cc1f5c1aa3a4c4db3bc1723adbb551ea2395
    bytes: 151061672
    export: whisper
    vocabulary: &whisper_tokens {sha256: 8f680bba319e01a653d2e8a5dbc17a9157179e0576e6ce74ce0c06356c6e24f9, bytes: 835550}
  head: whisper

- name: whisper-base
  description: Transcribes speech, and spells more names right
  licence: Apache-2.0
  source:
    hub: openai/whisper-base
    revision: e37978b90ca9030d5170a5c07aadb050351a65bb
    file: model.safetensors
    sha256: 07cadb9f25677c8d50df603e66a98fbd842cce45047139baeb16e6219a1e807b
    bytes: 290403936
    export: whisper
    vocabulary: *whisper_tokens
  head: whisper

- name: bert-ner
  description: Finds names of people, places and organisations in English; converted to ONNX on arrival
  licence: MIT
  source:
    hub: dslim/bert-base-NER
    revision: d1a3e8f13f8c3566299d95fcfc9a8d2382a9affc
    file: model.safetensors
    sha256: b04492186cfb45a64908487a17a9f8d6ddec3a403ef39db5bca688f0fa702a34
    bytes: 433292294
    export: bert-tagger
    vocabulary: {sha256: eeaa9875b23b04b4c54ef759d03db9d1ba1554838f8fb26c5d96fa551df93d02, bytes: 213450}
  head: entities
  classes: [O, B-MISC, I-MISC, B-PER, I-PER, B-ORG, I-ORG, B-LOC, I-LOC]
