#pragma once

#include "saccade/image/image.h"
#include "saccade/media/dicom_reader.h"

namespace saccade::media {

struct Derivation {
  const DicomReader* source = nullptr;  ///< Lends its patient and study. Without one, they are blank and new.
  std::string series;                   ///< Up to 64 characters.
  std::string method;
};

/// Writes and commits a Secondary Capture image, marked as derived, in a series of its own.
void write_dicom(AtomicFile& file, const Image<uint16_t>& picture, const Derivation& derivation);

}  // namespace saccade::media
