#include "saccade/media/dicom_file.h"

#include <dcmtk/dcmdata/dcdict.h>
#include <dcmtk/dcmdata/dcistrmf.h>
#include <dcmtk/dcmdata/dcrledrg.h>
#include <dcmtk/dcmjpeg/djdecode.h>
#include <dcmtk/dcmjpls/djdecode.h>

#include <mutex>

#include "saccade/base/bundle.h"
#include "saccade/base/error.h"

namespace saccade::media {
namespace {

/// Makes up for two things that DCMTK's parser lacks: a limit on nesting, and a way to keep a value that is cut short.
class GuardedStream final : public DcmInputFileStream {
 public:
  explicit GuardedStream(const Path& file) : DcmInputFileStream(file.c_str()), base_(stack_place()) {}

  offile_off_t avail() override {
    constexpr uintptr_t kMostStack = 128 << 10;  // over a hundred sequences deep
    too_deep = too_deep || base_ - stack_place() > kMostStack;
    return too_deep ? 0 : DcmInputFileStream::avail();
  }
  /// Reading the missing part fails later, frame by frame.
  offile_off_t skip(offile_off_t length) override {
    DcmInputFileStream::skip(length);
    return length;
  }

  bool too_deep = false;

 private:
  static uintptr_t stack_place() { return reinterpret_cast<uintptr_t>(__builtin_frame_address(0)); }

  uintptr_t base_;
};

}  // namespace

void start_dcmtk() {
  static std::once_flag once;
  std::call_once(once, [] {
    OFLog::configure(OFLogger::OFF_LOG_LEVEL);
    if (const auto dictionary = bundled_file("dicom.dic")) {
      dcmDataDict.wrlock().loadDictionary(dictionary->c_str());
      dcmDataDict.wrunlock();
    }

    DJDecoderRegistration::registerCodecs();
    DJLSDecoderRegistration::registerCodecs();
    DcmRLEDecoderRegistration::registerCodecs();
  });
  // Without it, many files would be misread, and what is written would be invalid.
  if (!dcmDataDict.isDictionaryLoaded())
    throw Error("DICOM needs DCMTK's dictionary, which is not installed; set DCMDICTPATH to its file dicom.dic");
}

std::string load_dicom(const Path& file, DcmFileFormat& into) {
  start_dcmtk();
  GuardedStream stream(file);
  if (stream.status().bad()) return stream.status().text();
  into.transferInit();
  const OFCondition status = into.read(stream);
  into.transferEnd();
  if (stream.too_deep) return "its sequences are nested too deeply";
  return status.good() ? "" : status == EC_StreamNotifyClient ? "it ends early" : status.text();
}

}  // namespace saccade::media
