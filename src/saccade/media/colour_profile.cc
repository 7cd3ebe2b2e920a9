#include "saccade/media/colour_profile.h"

#include <lcms2.h>

#include <algorithm>
#include <map>
#include <mutex>

namespace saccade::media {
namespace {

using Icc = std::unique_ptr<void, cmsBool (*)(cmsHPROFILE)>;

Icc display_p3() {
  constexpr cmsCIExyY kWhite{0.3127, 0.3290, 1};
  constexpr cmsCIExyYTRIPLE kPrimaries{{0.680, 0.320, 1}, {0.265, 0.690, 1}, {0.150, 0.060, 1}};
  const Icc srgb(cmsCreate_sRGBProfile(), cmsCloseProfile);
  auto* const curve = static_cast<cmsToneCurve*>(cmsReadTag(srgb.get(), cmsSigRedTRCTag));
  const std::array curves{curve, curve, curve};
  return {cmsCreateRGBProfile(&kWhite, &kPrimaries, curves.data()), cmsCloseProfile};
}

bool changes_colours(const ColourProfile& profile) {
  constexpr int kRounding = 2;
  constexpr std::array<uint32_t, 6> kProbes{0x202020, 0x808080, 0xE0E0E0, 0xC04040, 0x40C040, 0x4040C0};
  std::array after = kProbes;
  profile(after);
  return !std::ranges::equal(std::as_bytes(std::span(kProbes)), std::as_bytes(std::span(after)), [](auto a, auto b) {
    return std::abs(std::to_integer<int>(a) - std::to_integer<int>(b)) <= kRounding;
  });
}

/// Empty `bytes` stand for Display P3.
std::shared_ptr<const ColourProfile> load_profile(std::string_view bytes) {
  const Icc own =
      bytes.empty() ? display_p3() : Icc(cmsOpenProfileFromMem(bytes.data(), bytes.size()), cmsCloseProfile);
  if (!own || cmsGetColorSpace(own.get()) != cmsSigRgbData) return nullptr;
  const Icc srgb(cmsCreate_sRGBProfile(), cmsCloseProfile);
  cmsHTRANSFORM made =
      cmsCreateTransform(own.get(), TYPE_BGRA_8, srgb.get(), TYPE_BGRA_8, INTENT_PERCEPTUAL, cmsFLAGS_NOCACHE);
  if (made == nullptr) return nullptr;
  const ColourProfile profile = [transform =
                                     std::shared_ptr<void>(made, cmsDeleteTransform)](std::span<uint32_t> pixels) {
    cmsDoTransform(transform.get(), pixels.data(), pixels.data(), pixels.size());
  };
  return changes_colours(profile) ? std::make_shared<ColourProfile>(profile) : nullptr;
}

}  // namespace

std::shared_ptr<const ColourProfile> colour_profile_of(const AVFrame& picture) {
  const AVFrameSideData* icc = av_frame_get_side_data(&picture, AV_FRAME_DATA_ICC_PROFILE);
  if (icc != nullptr ? icc->size == 0 : picture.color_primaries != AVCOL_PRI_SMPTE432) return nullptr;
  const std::string bytes = icc != nullptr ? std::string(icc->data, icc->data + icc->size) : "";
  // All the photos of one phone have one profile, which takes milliseconds to load.
  constexpr size_t kMostRemembered = 8;
  static std::mutex mutex;
  static std::map<std::string, std::shared_ptr<const ColourProfile>> loaded;
  const std::scoped_lock lock(mutex);
  if (const auto known = loaded.find(bytes); known != loaded.end()) return known->second;
  if (loaded.size() == kMostRemembered) loaded.clear();
  return loaded[bytes] = load_profile(bytes);
}

}  // namespace saccade::media
