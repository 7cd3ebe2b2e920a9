#include "saccade/image/instructions.h"

#include <hwy/targets.h>

namespace saccade::image {

std::string vector_instructions() { return hwy::TargetName(hwy::SupportedAndGeneratedTargets().front()); }

}  // namespace saccade::image
