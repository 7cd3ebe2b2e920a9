#include "saccade/media/dicom_series.h"

#include <dcmtk/dcmdata/dcdeftag.h>
#include <dcmtk/dcmdata/dcuid.h>
#include <dcmtk/dcmdata/dcvrtm.h>

#include <set>

#include "saccade/base/error.h"
#include "saccade/base/text.h"
#include "saccade/media/dicom_file.h"
#include "saccade/media/dicom_reader.h"

namespace saccade::media {
namespace {

struct Instance {
  double number = 0, seconds = 0;
  size_t name_length = 0;  ///< So that "2" comes before "10".
  Path file;

  auto operator<=>(const Instance&) const = default;
};

std::string text_of(DcmItem& item, const DcmTagKey& tag) {
  OFString text;
  item.findAndGetOFString(tag, text);
  return text.c_str();
}

double seconds_of(DcmItem& item) {
  for (const DcmTagKey& tag : {DCM_ContentTime, DCM_AcquisitionTime}) {
    if (OFTime time; DcmTime::getOFTimeFromString(text_of(item, tag).c_str(), time).good())
      return time.getTimeInSeconds();
  }
  return 0;
}

}  // namespace

DicomSeries DicomSeries::in(const Path& folder) {
  std::vector<Instance> instances;
  std::set<std::string> series, seen;
  bool whole_runs = false;
  for (const Path& file : std::filesystem::directory_iterator(folder)) {
    DcmFileFormat loaded;
    if (file.filename().native().starts_with('.') || !is_dicom(file)) continue;
    load_dicom(file, loaded);
    DcmDataset& data = *loaded.getDataset();
    // An index has no pixels, and an earlier result of ours is no frame.
    const bool result = text_of(data, DCM_ImageType) == "DERIVED" &&
                        text_of(data, DCM_SOPClassUID).starts_with(UID_SecondaryCaptureImageStorage) &&
                        data.tagExists(DCM_SourceImageSequence);
    const std::string uid = text_of(data, DCM_SOPInstanceUID);
    if (!data.tagExists(DCM_PixelData) || result || (!uid.empty() && !seen.insert(uid).second)) continue;
    series.insert(text_of(data, DCM_SeriesInstanceUID));
    whole_runs = whole_runs || to_number(text_of(data, DCM_NumberOfFrames)) > 1;
    instances.push_back(
        {to_number(text_of(data, DCM_InstanceNumber)).value_or(0), seconds_of(data), file.native().size(), file});
  }
  if (instances.empty()) throw Error("{}: is a folder with no DICOM image in it", folder.string());
  if (series.size() > 1)
    throw Error("{}: holds {} series; put the files of one into a folder of their own", folder.string(), series.size());
  if (whole_runs && instances.size() > 1)
    throw Error("{}: holds {} runs; name the file of one", folder.string(), instances.size());
  std::ranges::sort(instances, std::less());

  DicomSeries found;
  std::ranges::transform(instances, std::back_inserter(found.files), &Instance::file);
  // Times in whole seconds say too little.
  const auto is_no_later = [](const Instance& a, const Instance& b) { return b.seconds <= a.seconds; };
  if (instances.size() > 1 && std::ranges::adjacent_find(instances, is_no_later) == instances.end())
    found.frame_time = Seconds(instances.back().seconds - instances.front().seconds) / (instances.size() - 1);
  return found;
}

}  // namespace saccade::media
