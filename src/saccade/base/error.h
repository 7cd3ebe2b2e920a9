#pragma once

#include <format>
#include <stdexcept>
#include <utility>

namespace saccade {

/// Bad input or a failure at run time. The message names the file or value, and the cause.
class Error : public std::runtime_error {
 public:
  template <class... Args>
  explicit Error(std::format_string<Args...> text, Args&&... args)
      : std::runtime_error(std::format(text, std::forward<Args>(args)...)) {}
};

/// The request itself is wrong, whatever the input holds.
class UsageError : public Error {
 public:
  using Error::Error;
};

}  // namespace saccade
