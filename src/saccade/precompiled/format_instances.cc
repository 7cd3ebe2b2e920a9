#include "saccade/precompiled/common.h"

#ifdef SACCADE_FORMAT_INSTANCES
SACCADE_FORMAT_INSTANCES()
#endif
