#include "saccade/inference/built_in.h"

// The assembler copies the file in, which is far quicker than compiling an array of its bytes.
asm(".pushsection .rodata\n"
    ".hidden saccade_detector_begin, saccade_detector_end\n"
    "saccade_detector_begin: .incbin \"" SACCADE_DETECTOR_FILE
    "\"\n"
    "saccade_detector_end:\n"
    ".popsection");
extern "C" const char saccade_detector_begin[], saccade_detector_end[];

namespace saccade::inference {

std::string_view built_in_detector() { return {saccade_detector_begin, saccade_detector_end}; }

}  // namespace saccade::inference
