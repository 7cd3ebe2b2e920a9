#pragma once

#include <dcmtk/dcmdata/dcfilefo.h>

#include "saccade/base/files.h"

namespace saccade::media {

/// Registers DCMTK's decoders and silences its log, which may name patients. Throws if its dictionary is missing.
void start_dcmtk();

/// Parses all but the large values, which stay on disk. Of a damaged file, `into` keeps what came before the damage.
/// Gives the cause, or nothing if all was well.
std::string load_dicom(const Path& file, DcmFileFormat& into);

}  // namespace saccade::media
