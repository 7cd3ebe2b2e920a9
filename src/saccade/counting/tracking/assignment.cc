#include "saccade/counting/tracking/assignment.h"

#include <algorithm>
#include <limits>
#include <queue>
#include <utility>

namespace saccade::tracking {

// Shortest augmenting paths with column prices, on a sparse graph. Each row also has a column of its own, at no
// gain, which stands for staying unpaired.
std::vector<Pairing> assign(std::span<const Pairing> options) {
  int rows = 0;
  int columns = 0;
  for (const Pairing& option : options) {
    rows = std::max(rows, option.row + 1);
    columns = std::max(columns, option.column + 1);
  }
  std::vector<std::vector<Pairing>> choices(rows);
  for (const Pairing& option : options) choices[option.row].push_back(option);
  for (int row = 0; row < rows; ++row) choices[row].push_back({row, columns + row, 0});

  constexpr double kUnreached = std::numeric_limits<double>::infinity();
  struct Column {
    double price = 0;
    const Pairing* holder = nullptr;
    double distance = kUnreached;
    const Pairing* reached_by = nullptr;
    bool settled = false;
  };
  std::vector<Column> state(columns + rows);
  std::vector<const Pairing*> held(rows, nullptr);

  for (int start = 0; start < rows; ++start) {
    std::priority_queue<std::pair<double, int>, std::vector<std::pair<double, int>>, std::greater<>> frontier;
    std::vector<int> touched;
    const auto offer_from = [&](int row, double base) {
      for (const Pairing& choice : choices[row]) {
        Column& column = state[choice.column];
        const double distance = base + column.price - choice.gain;
        if (column.settled || distance >= column.distance) continue;
        if (column.reached_by == nullptr) touched.push_back(choice.column);
        column.distance = distance;
        column.reached_by = &choice;
        frontier.emplace(distance, choice.column);
      }
    };
    offer_from(start, 0);
    const Column* end = nullptr;
    double reach = 0;  // the distance up to which the search is complete
    for (int steps = 0; end == nullptr;) {
      Column& column = state[frontier.top().second];
      frontier.pop();
      if (steps <= kMostDisplaced && !column.settled) reach = column.distance;
      if (column.holder != nullptr && !column.settled && ++steps > kMostDisplaced) continue;
      if (std::exchange(column.settled, true)) continue;
      if (column.holder == nullptr) {
        end = &column;
      } else {
        offer_from(column.holder->row, column.distance - (column.price - column.holder->gain));
      }
    }
    for (const Pairing* step = end->reached_by; step != nullptr;) {
      state[step->column].holder = step;
      const Pairing* given_up = std::exchange(held[step->row], step);
      step = given_up != nullptr ? state[given_up->column].reached_by : nullptr;
    }
    for (const int index : touched) {
      const Column& column = state[index];
      state[index] = {column.price + (column.settled ? std::max(reach - column.distance, 0.0) : 0), column.holder};
    }
  }

  std::vector<Pairing> chosen;
  for (const Pairing* pairing : held) {
    if (pairing->column < columns) chosen.push_back(*pairing);
  }
  return chosen;
}

}  // namespace saccade::tracking
