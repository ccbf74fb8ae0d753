# The programs that Clearhead is compared with, for `./run bench` and `.ci/run --full`.
name: clearhead-peers
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12.*
  - pytorch-cpu=2.13.*
  - numpy=2.*
  - sacrebleu=2.6.*
  - sentencepiece=0.2.*
  - safetensors
  - transformers=5.17.*
  - peft=0.18.*
  - protobuf
  - gguf
  - pip
  - pip: # conda-forge has no CTranslate2, and no sentence-transformers for this transformers
      - ctranslate2==4.9.*
      - sentence-transformers==6.3.*
