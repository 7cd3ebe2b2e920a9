#include "saccade/inference/built_in.h"

// The assembler copies the files in, which is far quicker than compiling arrays of their bytes.
asm(".pushsection .rodata\n"
    ".hidden saccade_detector_begin, saccade_cut_begin, saccade_cut_end\n"
    "saccade_detector_begin: .incbin \"" SACCADE_DETECTOR_STEM
    ".onnx\"\n"
    "saccade_cut_begin: .incbin \"" SACCADE_DETECTOR_STEM
    "-cut.onnx\"\n"
    "saccade_cut_end:\n"
    ".popsection");
extern "C" const char saccade_detector_begin[], saccade_cut_begin[], saccade_cut_end[];

namespace saccade::inference {

std::string_view built_in_detector() { return {saccade_detector_begin, saccade_cut_begin}; }
std::string_view built_in_cut() { return {saccade_cut_begin, saccade_cut_end}; }

}  // namespace saccade::inference
