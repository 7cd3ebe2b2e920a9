#include "saccade/testing/fixtures.h"

#include <array>
#include <cstdlib>
#include <random>

#include "saccade/base/error.h"
#include "saccade/base/text.h"

namespace saccade::testing {

namespace fs = std::filesystem;

Scratch::Scratch() : folder_(fs::temp_directory_path() / std::format("saccade-test-{:x}", std::random_device()())) {
  fs::create_directory(folder_);
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

size_t Scratch::file_count() const { return std::distance(fs::directory_iterator(folder_), {}); }

ScopedVariable::ScopedVariable(const char* name, const std::string& value) : name_(name), before_(environment(name)) {
  setenv(name, value.c_str(), 1);
}

ScopedVariable::~ScopedVariable() { before_ ? setenv(name_, before_->c_str(), 1) : unsetenv(name_); }

std::optional<Path> test_data(const Path& relative) {
  const std::optional<std::string> folder = environment("SACCADE_TEST_DATA");
  return folder ? std::optional(*folder / relative) : std::nullopt;
}

std::string text_of(const Path& file) { return read_file(file, size_t{1} << 28U); }

Path ffmpeg(const std::string& arguments, const Path& output) {
  const std::string command = std::format("ffmpeg -nostdin -v error -y {} '{}'", arguments, output.string());
  if (std::system(command.c_str()) != 0) throw Error("failed: {}", command);  // NOLINT(bugprone-command-processor)
  return output;
}

int fuzz(const std::vector<std::string>& samples, const std::function<void(const std::string&)>& parse) {
  constexpr std::array kTokens{"nan", "inf", "-1", "0",   "1e308", "1e-320", "99999999999999999999",
                               "\n",  "\r",  ",",  ":",   " ",     "=",      "\"",
                               "[",   "{",   "*a", "&a ", "x",     "@",      ".",
                               "\xff"};
  const auto rounds = static_cast<int>(to_number(environment("SACCADE_FUZZ_ROUNDS").value_or("")).value_or(3000));
  std::mt19937 random(1);
  int accepted = 0;
  for (int round = 0; round < rounds; ++round) {
    std::string text = samples[random() % samples.size()];
    for (size_t edits = 1 + random() % 3; edits > 0; --edits) {
      const size_t at = random() % (text.size() + 1);
      const std::array<std::string, 4> insertions{"", std::string(1, static_cast<char>(random())),
                                                  kTokens[random() % kTokens.size()],
                                                  text.substr(random() % (text.size() + 1), random() % 20)};
      text.replace(at, random() % 4, insertions[random() % insertions.size()]);
    }
    accepted += error_of([&] { parse(text); }).empty() ? 1 : 0;
  }
  return accepted;
}

std::string error_of(const std::function<void()>& action) try {
  action();
  return "";
} catch (const Error& error) {
  return error.what();
}

}  // namespace saccade::testing
