#include "saccade/media/dicom_writer.h"

#include <dcmtk/dcmdata/dcdeftag.h>
#include <dcmtk/dcmdata/dcuid.h>
#include <dcmtk/dcmdata/dcvrda.h>
#include <dcmtk/dcmdata/dcvrtm.h>
#include <dcmtk/ofstd/ofuuid.h>

#include "saccade/base/error.h"
#include "saccade/media/dicom_file.h"
#include "saccade/version.h"

namespace saccade::media {
namespace {

std::string new_uid() {
  OFString uid;
  return OFUUID().toString(uid, OFUUID::ER_RepresentationOID).c_str();
}

void inherit(DcmItem& source, DcmItem& derived) {
  for (const DcmTagKey& tag : {DCM_SpecificCharacterSet, DCM_PatientName, DCM_PatientID, DCM_IssuerOfPatientID,
                               DCM_PatientBirthDate, DCM_PatientSex, DCM_StudyInstanceUID, DCM_StudyDate, DCM_StudyTime,
                               DCM_StudyID, DCM_StudyDescription, DCM_AccessionNumber, DCM_ReferringPhysicianName,
                               DCM_Modality, DCM_PatientOrientation, DCM_BurnedInAnnotation}) {
    if (source.tagExistsWithValue(tag)) source.findAndInsertCopyOfElement(tag, &derived);
  }
  OFString lossy, kind, instance;
  source.findAndGetOFString(DCM_LossyImageCompression, lossy);
  if (lossy == "01" || DcmXfer(dynamic_cast<DcmDataset&>(source).getOriginalXfer()).isPixelDataLossyCompressed())
    derived.putAndInsertString(DCM_LossyImageCompression, "01");
  DcmItem* reference = nullptr;
  if (source.findAndGetOFString(DCM_SOPClassUID, kind).good() &&
      source.findAndGetOFString(DCM_SOPInstanceUID, instance).good() &&
      derived.findOrCreateSequenceItem(DCM_SourceImageSequence, reference).good()) {
    reference->putAndInsertOFStringArray(DCM_ReferencedSOPClassUID, kind);
    reference->putAndInsertOFStringArray(DCM_ReferencedSOPInstanceUID, instance);
  }
}

}  // namespace

void write_dicom(AtomicFile& file, const Image<uint16_t>& picture, const Derivation& derivation) {
  start_dcmtk();
  DcmFileFormat image;
  DcmDataset& data = *image.getDataset();
  const auto must = [&](const OFCondition& status) {
    if (status.bad()) throw Error("{}: {}", file.name().string(), status.text());
  };
  for (const DcmTagKey& tag :
       {DCM_PatientName, DCM_PatientID, DCM_PatientBirthDate, DCM_PatientSex, DCM_StudyDate, DCM_StudyTime, DCM_StudyID,
        DCM_AccessionNumber, DCM_ReferringPhysicianName, DCM_PatientOrientation, DCM_Laterality})
    must(data.insertEmptyElement(tag));
  OFString date, time;
  DcmDate::getCurrentDate(date);
  DcmTime::getCurrentTime(time);
  const std::vector<std::pair<DcmTagKey, std::string>> texts{
      {DCM_SOPClassUID, UID_SecondaryCaptureImageStorage},
      {DCM_SOPInstanceUID, new_uid()},
      {DCM_StudyInstanceUID, new_uid()},
      {DCM_SeriesInstanceUID, new_uid()},
      {DCM_SeriesNumber, "9001"},
      {DCM_InstanceNumber, "1"},
      {DCM_SeriesDescription, derivation.series},
      {DCM_DerivationDescription, derivation.method},
      {DCM_ImageType, "DERIVED\\SECONDARY"},
      {DCM_Modality, "OT"},
      {DCM_ConversionType, "WSD"},
      {DCM_DateOfSecondaryCapture, date.c_str()},
      {DCM_TimeOfSecondaryCapture, time.c_str()},
      {DCM_SecondaryCaptureDeviceManufacturerModelName, "Saccade"},
      {DCM_SecondaryCaptureDeviceSoftwareVersions, std::string(version())},
      {DCM_PhotometricInterpretation, "MONOCHROME2"},
      {DCM_WindowCenter, "32768"},
      {DCM_WindowWidth, "65536"}};
  for (const auto& [tag, text] : texts) must(data.putAndInsertString(tag, text.c_str()));
  const std::vector<std::pair<DcmTagKey, int>> numbers{{DCM_Rows, size_of(picture).height},
                                                       {DCM_Columns, size_of(picture).width},
                                                       {DCM_SamplesPerPixel, 1},
                                                       {DCM_BitsAllocated, 16},
                                                       {DCM_BitsStored, 16},
                                                       {DCM_HighBit, 15},
                                                       {DCM_PixelRepresentation, 0}};
  for (const auto& [tag, number] : numbers) must(data.putAndInsertUint16(tag, number));
  must(data.putAndInsertUint16Array(DCM_PixelData, picture.data(), picture.size()));
  if (derivation.source != nullptr) inherit(derivation.source->attributes(), data);
  must(image.saveFile(file.draft().c_str(), EXS_LittleEndianExplicit));
  file.commit();
}

}  // namespace saccade::media
