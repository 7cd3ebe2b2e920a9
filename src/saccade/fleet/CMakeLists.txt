saccade_module(fleet USES base config image store net forecast media inference output events sampling counting
  PRIVATE TurboJpeg Zstd Eigen3::Eigen)
set_source_files_properties(ledger_test.cc PROPERTIES
  COMPILE_DEFINITIONS SACCADE_SAMPLE_LEDGER="${CMAKE_CURRENT_SOURCE_DIR}/ledger_v1.db")
