#include "saccade/library/match/sound_print.h"

#include <Eigen/Core>
#include <algorithm>
#include <bit>
#include <map>
#include <numbers>
#include <ranges>
#include <unsupported/Eigen/FFT>

namespace saccade::match {
namespace {

constexpr int kSoundWindow = 2048, kBands = 33;
using Bands = Eigen::Array<float, kBands, 1>;

/// Of the bits in two runs of words, the share that only one has. Unrelated sounds have 0.5 or more, and a coarse copy
/// 0.2.
constexpr double kMostSoundMismatch = 0.36;
/// The steps that are judged together: 1.5 s.
constexpr int kBlockSteps = 32;

/// The word for a steady tone in a band. Its changes are only noise, which no two copies share.
constexpr uint32_t steady_word(uint32_t band) {
  const uint32_t mixed = (band + 1) * 0x9E3779B1U;
  return (mixed ^ mixed >> 15U) * 0x85EBCA6BU;
}

bool is_telling(uint32_t word) {
  constexpr int kFewestBits = 6;
  return std::popcount(word) >= kFewestBits &&
         std::ranges::count(std::views::iota(0U, uint32_t{kBands}), word, steady_word) == 0;
}

/// Bands of equal width in pitch, where speech and most of music lie.
Bands band_energies(std::span<const std::complex<float>> spectrum) {
  static const std::array<int, kBands + 1> kEdges = [] {
    constexpr double kLowestHz = 200, kHighestHz = 2200;
    std::array<int, kBands + 1> edges{};
    for (int i = 0; i <= kBands; ++i)
      edges[i] = static_cast<int>(kLowestHz * std::pow(kHighestHz / kLowestHz, 1.0 * i / kBands) * kSoundWindow /
                                  kSoundPrintRate);
    return edges;
  }();
  Bands energies = Bands::Zero();
  for (int band = 0; band < kBands; ++band) {
    for (int bin = kEdges[band]; bin < kEdges[band + 1]; ++bin) energies[band] += std::norm(spectrum[bin]);
  }
  return energies;
}

uint32_t word_of(const Bands& before, const Bands& now) {
  constexpr float kSilence = 0.05F;                          // about 70 dB under full scale
  constexpr float kSteadyChange = 0.02F, kFaintest = 1e-4F;  // shares of the energy
  if (now.sum() < kSilence) return 0;
  if (Eigen::Index loudest = 0; (now - before).abs().sum() < kSteadyChange * now.sum() && now.maxCoeff(&loudest) > 0)
    return steady_word(loudest);
  const float floor = kFaintest * (now.sum() + before.sum());
  const Bands gain = now.max(floor) / before.max(floor);
  uint32_t word = 0;
  for (unsigned bit = 0; bit + 1 < kBands; ++bit) word |= gain[bit] > gain[bit + 1] ? 1U << bit : 0;
  return word;
}

/// Of the block from `first`, with `other` `shift` steps ahead. Nothing if the block is mostly silent.
std::optional<double> block_mismatch(std::span<const uint32_t> sound, int first, std::span<const uint32_t> other,
                                     int shift) {
  int differing = 0, set = 0, heard = 0;
  for (int step = first; step < std::min<int>(first + kBlockSteps, sound.size()); ++step) {
    const uint32_t theirs = step + shift >= 0 && step + shift < std::ssize(other) ? other[step + shift] : 0;
    if (sound[step] == 0) continue;
    ++heard;
    differing += std::popcount(sound[step] ^ theirs);
    set += std::popcount(sound[step]) + std::popcount(theirs);
  }
  return 3 * heard >= kBlockSteps ? std::optional(1.0 * differing / set) : std::nullopt;
}

/// Short enough that a coarse copy has a few exactly, for each second.
constexpr unsigned kKeyBits = 22;
uint32_t key_of(uint32_t word) { return word >> (32 - kKeyBits); }

}  // namespace

SoundPrint print_sound(const std::function<std::vector<float>(size_t)>& read) {
  const Eigen::ArrayXf hann = Eigen::ArrayXf::LinSpaced(kSoundWindow, 0, std::numbers::pi_v<float>).sin().square();
  Eigen::FFT<float> transform({}, Eigen::FFT<float>::HalfSpectrum);
  std::vector<std::complex<float>> spectrum(kSoundWindow);
  std::vector<float> samples(kSoundWindow / 2);  // so that a window's middle is its time
  Bands before = Bands::Zero();
  SoundPrint print;
  for (size_t wanted = kSoundWindow / 2;; wanted = kSoundPrintStepSamples) {
    std::ranges::copy(read(wanted), std::back_inserter(samples));
    if (samples.size() < kSoundWindow) return print;
    const Eigen::ArrayXf windowed = hann * Eigen::Map<const Eigen::ArrayXf>(samples.data(), kSoundWindow);
    transform.fwd(spectrum.data(), windowed.data(), kSoundWindow);
    const Bands now = band_energies(spectrum);
    print.push_back(word_of(before, now));
    before = now;
    samples.erase(samples.begin(), samples.begin() + kSoundPrintStepSamples);
  }
}

SoundMatcher::SoundMatcher(SoundPrint query) : query_(std::move(query)), has_key_(size_t{1} << kKeyBits) {
  // A short query has few words, so those that are one bit off count too.
  const unsigned flips = query_.size() * kSoundPrintStep < 1min ? kKeyBits : 0;
  for (int step = 0; step < std::ssize(query_); ++step) {
    for (unsigned flip = 0; flip <= flips && is_telling(query_[step]); ++flip) {
      places_.emplace_back(key_of(query_[step]) ^ (1U << flip >> 1U), step);
      has_key_[places_.back().first] = true;
    }
  }
  std::ranges::sort(places_);
}

std::vector<SharedSound> SoundMatcher::find_in(std::span<const uint32_t> other) const {
  constexpr size_t kMostShifts = 32, kMostPlaces = 64;
  constexpr int kFewestVotes = 2, kFewestBlocks = 2;
  std::map<int, int> votes;
  for (int step = 0; step < std::ssize(other); ++step) {
    if (!has_key_[key_of(other[step])] || !is_telling(other[step])) continue;
    const auto same = std::ranges::equal_range(places_, key_of(other[step]), {}, &std::pair<uint32_t, int>::first);
    for (const auto& place : std::span(same).first(std::min(same.size(), kMostPlaces))) ++votes[step - place.second];
  }
  std::vector<std::pair<int, int>> shifts(votes.begin(), votes.end());
  std::ranges::stable_sort(shifts, std::greater(), &std::pair<int, int>::second);

  const int blocks = static_cast<int>((query_.size() + kBlockSteps - 1) / kBlockSteps);
  std::vector<bool> taken(blocks);
  std::vector<SharedSound> shared;
  shifts.resize(std::min(shifts.size(), kMostShifts));
  for (const auto& [shift, count] : shifts) {
    for (int start = 0; start < blocks && count >= kFewestVotes; ++start) {
      int end = start, alike = 0;
      double sum = 0;
      for (int block = start; block < blocks && !taken[block]; ++block) {
        const std::optional<double> mismatch = block_mismatch(query_, block * kBlockSteps, other, shift);
        if (mismatch ? *mismatch > kMostSoundMismatch : alike == 0) break;
        if (mismatch) std::tie(end, alike, sum) = std::tuple(block + 1, alike + 1, sum + *mismatch);
      }
      const std::span run(query_.begin() + start * kBlockSteps,
                          query_.begin() + std::min<int>(end * kBlockSteps, query_.size()));
      if (alike < std::min(kFewestBlocks, blocks) || std::ranges::count_if(run, is_telling) < kBlockSteps * 3 / 4)
        continue;
      std::fill(taken.begin() + start, taken.begin() + end, true);
      const int first = std::max(start * kBlockSteps, -shift);
      const int last =
          std::min({end * kBlockSteps, static_cast<int>(query_.size()), static_cast<int>(other.size()) - shift});
      shared.push_back({{first * kSoundPrintStep, last * kSoundPrintStep},
                        {(first + shift) * kSoundPrintStep, (last + shift) * kSoundPrintStep},
                        1 - sum / alike});
      start = end - 1;
    }
  }
  std::ranges::sort(shared, {}, [](const SharedSound& one) { return one.query.start; });
  return shared;
}

SoundDifference sound_difference(const SoundPrint& sound, const SoundPrint& other, Seconds lead) {
  // Sound is often a little out of step with its pictures, and a cut moves all that follows it.
  constexpr int kSlackSteps = 8;
  std::vector<int> shifts;
  for (int slack = -kSlackSteps; slack <= kSlackSteps; ++slack)
    shifts.push_back(static_cast<int>(lead / kSoundPrintStep) + slack);
  for (const SharedSound& shared : SoundMatcher(sound).find_in(other))
    shifts.push_back(static_cast<int>(std::lround((shared.other.start - shared.query.start) / kSoundPrintStep)));
  SoundDifference difference;
  int heard = 0, differing = 0;
  for (int first = 0; first < std::ssize(sound); first += kBlockSteps) {
    if (!block_mismatch(sound, first, other, 0)) continue;
    ++heard;
    if (std::ranges::any_of(
            shifts, [&](int shift) { return block_mismatch(sound, first, other, shift) <= kMostSoundMismatch; }))
      continue;
    ++differing;
    const TimeSpan block{first * kSoundPrintStep, (first + kBlockSteps) * kSoundPrintStep};
    if (difference.spans.empty() || difference.spans.back().end < block.start - kSoundPrintStep)
      difference.spans.push_back(block);
    difference.spans.back().end = block.end;
  }
  difference.share = heard > 0 ? 1.0 * differing / heard : 0;
  return difference;
}

}  // namespace saccade::match
