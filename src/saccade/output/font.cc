#include "saccade/output/font.h"

#include <fontconfig/fontconfig.h>

#include <mutex>

#include "saccade/base/bundle.h"

namespace saccade::output {
namespace {

/// A bundled Fontconfig has no settings to find fonts by, and the computer may have no fonts.
void use_bundled_font() {
  const auto font = bundled_file("DejaVuSans.ttf"), emboldening = bundled_file("90-synthetic.conf");
  if (!font || !emboldening) return;
  FcConfig* config = FcConfigCreate();
  FcConfigParseAndLoad(config, reinterpret_cast<const FcChar8*>(emboldening->c_str()), FcFalse);
  FcConfigAppFontAddFile(config, reinterpret_cast<const FcChar8*>(font->c_str()));
  FcConfigSetCurrent(config);
  FcConfigDestroy(config);
}

}  // namespace

void select_font(cairo_t* pen, bool bold) {
  static std::once_flag once;
  std::call_once(once, use_bundled_font);
  cairo_select_font_face(pen, "DejaVu Sans", CAIRO_FONT_SLANT_NORMAL,
                         bold ? CAIRO_FONT_WEIGHT_BOLD : CAIRO_FONT_WEIGHT_NORMAL);
}

}  // namespace saccade::output
