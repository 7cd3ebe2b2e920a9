#pragma once

// The headers that nearly every module includes, compiled once. A source must still include what it uses.

#include <Eigen/Core>
#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cmath>
#include <condition_variable>
#include <deque>
#include <filesystem>
#include <format>
#include <fstream>
#include <functional>
#include <future>
#include <map>
#include <memory>
#include <mutex>
#include <nlohmann/json.hpp>
#include <numeric>
#include <optional>
#include <random>
#include <ranges>
#include <set>
#include <span>
#include <sstream>
#include <string>
#include <thread>
#include <unordered_map>
#include <variant>
#include <vector>

// Naming their sizes instantiates them here.
static_assert(sizeof(nlohmann::json) == sizeof(nlohmann::ordered_json));

// With this release, every unit that calls std::format would compile all of it. Later ones have it in their library.
#if _GLIBCXX_RELEASE == 15
#define SACCADE_FORMAT_INSTANCES(linkage)                                                         \
  linkage template class std::__format::_Formatting_scanner<std::format_context::iterator, char>; \
  linkage template std::format_context::iterator std::__format::__do_vformat_to(                  \
      std::format_context::iterator, std::string_view, const std::format_args&, const std::locale*);
SACCADE_FORMAT_INSTANCES(extern)
#endif
