#include "saccade/library/operators/catalogue.h"

namespace saccade::operators {

const std::vector<Kind>& kinds() {
  static const std::vector<Kind> kAll{sampler_kind(), class_kind(),    clarity_kind(),  layout_kind(), objects_kind(),
                                      faces_kind(),   count_kind(),    classify_kind(), embed_kind(),  ocr_kind(),
                                      logo_kind(),    speech_kind(),   entities_kind(), select_kind(), merge_kind(),
                                      any_kind(),     threshold_kind()};
  return kAll;
}

const Kind* find_kind(std::string_view name) {
  const auto found = std::ranges::find(kinds(), name, &Kind::name);
  return found != kinds().end() ? &*found : nullptr;
}

}  // namespace saccade::operators
