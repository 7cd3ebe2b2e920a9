#include "saccade/library/signs/tesseract.h"

#include <dlfcn.h>
#include <tesseract/capi.h>

#include "saccade/base/error.h"
#include "saccade/base/text.h"

namespace saccade::signs {
namespace {

/// Linking the library would load it, and its dozens of dependencies, at every start of the program.
void* tesseract_library() {
  static void* const library = [] {
    void* loaded = dlopen("libtesseract.so.5", RTLD_LAZY | RTLD_LOCAL);
    if (loaded == nullptr) throw Error("reading text needs Tesseract 5: {}", dlerror());
    return loaded;
  }();
  return library;
}

void* tesseract_symbol(const char* name) {
  void* symbol = dlsym(tesseract_library(), name);
  if (symbol == nullptr) throw Error("this Tesseract lacks {}", name);
  return symbol;
}

#define TESS(name) reinterpret_cast<decltype(&Tess##name)>(tesseract_symbol("Tess" #name))

Path tessdata_folder() {
  if (const auto stated = environment("TESSDATA_PREFIX")) return *stated;
  Dl_info library{};
  dladdr(tesseract_symbol("TessVersion"), &library);
  return (Path(library.dli_fname).parent_path() / "../share/tessdata").lexically_normal();
}

/// Tesseract names its own number of threads, so only forbidding parallel regions holds it to one.
class WithoutOpenMp {
 public:
  WithoutOpenMp() {
    if (set_ != nullptr) set_(0);
  }
  WithoutOpenMp(const WithoutOpenMp&) = delete;
  WithoutOpenMp& operator=(const WithoutOpenMp&) = delete;
  ~WithoutOpenMp() {
    if (set_ != nullptr) set_(before_);
  }

 private:
  void (*set_)(int) = reinterpret_cast<void (*)(int)>(dlsym(tesseract_library(), "omp_set_max_active_levels"));
  int (*get_)() = reinterpret_cast<int (*)()>(dlsym(tesseract_library(), "omp_get_max_active_levels"));
  int before_ = get_ != nullptr ? get_() : 1;
};

}  // namespace

Tesseract::Tesseract(std::string languages) : languages_(std::move(languages)), models_(tessdata_folder()) {
  std::vector<std::string> names;
  for (const std::string_view language : split(languages_, "+")) {
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(models_ / (names.emplace_back(language) + ".traineddata"), ignored))
      throw UsageError("Tesseract has no language {} in {}", quote(language), models_.string());
  }
  languages_ = join(names, "+");
}

std::string Tesseract::version() { return TESS(Version)(); }

Tesseract::Engine Tesseract::take_engine() {
  {
    const std::scoped_lock lock(mutex_);
    if (!idle_.empty()) {
      Engine engine = std::move(idle_.back());
      idle_.pop_back();
      return engine;
    }
  }
  // Starting an engine sets the library's global variables.
  static std::mutex starting;
  const std::scoped_lock lock(starting);
  const std::shared_ptr<TessBaseAPI> engine(TESS(BaseAPICreate)(), TESS(BaseAPIDelete));
  static const bool silent = TESS(BaseAPISetVariable)(engine.get(), "debug_file", "/dev/null") != 0;
  if (!silent || TESS(BaseAPIInit2)(engine.get(), models_.c_str(), languages_.c_str(), tesseract::OEM_LSTM_ONLY) != 0)
    throw Error("Tesseract cannot load {} from {}", quote(languages_), models_.string());
  TESS(BaseAPISetVariable)(engine.get(), "tessedit_do_invert", "0");
  TESS(BaseAPISetPageSegMode)(engine.get(), tesseract::PSM_SINGLE_LINE);
  return engine;
}

std::vector<RecognisedText> Tesseract::words_in(const Image<uint8_t>& line) {
  constexpr auto kWord = tesseract::RIL_WORD;
  const WithoutOpenMp one_thread;
  Engine engine = take_engine();
  auto* api = static_cast<TessBaseAPI*>(engine.get());
  const auto [width, height] = size_of(line);
  TESS(BaseAPISetImage)(api, line.data(), width, height, 1, width);
  std::vector<RecognisedText> words;
  if (TESS(BaseAPIRecognize)(api, nullptr) == 0) {
    const std::unique_ptr<TessResultIterator, void (*)(TessResultIterator*)> word(TESS(BaseAPIGetIterator)(api),
                                                                                  TESS(ResultIteratorDelete));
    for (bool more = word != nullptr; more; more = TESS(ResultIteratorNext)(word.get(), kWord) != 0) {
      const std::unique_ptr<char, void (*)(const char*)> text(TESS(ResultIteratorGetUTF8Text)(word.get(), kWord),
                                                              TESS(DeleteText));
      if (!text || trim(text.get()).empty()) continue;
      int left = 0, top = 0, right = 0, bottom = 0;
      TESS(PageIteratorBoundingBox)(TESS(ResultIteratorGetPageIterator)(word.get()), kWord, &left, &top, &right,
                                    &bottom);
      words.push_back({std::string(trim(text.get())),
                       {1.0 * left, 1.0 * top, 1.0 * right, 1.0 * bottom},
                       TESS(ResultIteratorConfidence)(word.get(), kWord) / 100});
    }
  }
  const std::scoped_lock lock(mutex_);
  idle_.push_back(std::move(engine));
  return words;
}

#undef TESS

}  // namespace saccade::signs
