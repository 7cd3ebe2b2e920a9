// Prints src/saccade/library/match/sift_basis.txt, fitted to the pictures that are named. A new basis is a new version
// of the descriptor, since stored vectors depend on it.
#include <Eigen/Eigenvalues>
#include <iostream>

#include "saccade/library/match/sift_pool.h"
#include "saccade/library/match/view_extractor.h"
#include "saccade/media/video_reader.h"

namespace {

using saccade::match::SiftFeature;

std::vector<SiftFeature> features_in(std::span<char*> files) {
  std::vector<SiftFeature> features;
  for (const char* file : files) {
    saccade::match::ViewExtractor extractor({});
    extractor.add(*saccade::media::VideoReader(file).next());
    const saccade::match::ExtractedView extracted = extractor.finish({});
    for (size_t index = 0; index < extracted.raw_keyframes.size(); ++index)
      std::ranges::copy(saccade::match::sift_features(extracted.grey_keyframes.at(index)),
                        std::back_inserter(features));
  }
  return features;
}

void write_line(const Eigen::VectorXf& values) {
  for (int i = 0; i < values.size(); ++i) std::cout << std::lround(values(i)) << (i + 1 < values.size() ? ' ' : '\n');
}

}  // namespace

int main(int argc, char** argv) try {
  using namespace saccade::match;
  const std::vector<SiftFeature> features = features_in(std::span(argv, argc).subspan(1));
  Eigen::MatrixXf plain(SiftFeature::kLength, features.size()), mirror(SiftFeature::kLength, features.size());
  for (int i = 0; i < plain.cols(); ++i) {
    for (int k = 0; k < plain.rows(); ++k) mirror(SiftFeature::mirrored(k), i) = plain(k, i) = features[i].gradients[k];
  }
  const Eigen::VectorXf mean = (plain + mirror).rowwise().mean() / 2;
  write_line(mean * kSiftMeanUnit);
  const std::array<Eigen::MatrixXf, 2> parts{((plain + mirror) / 2).colwise() - mean, (plain - mirror) / 2};
  for (const Eigen::MatrixXf& part : parts) {
    const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXf> solver(part * part.transpose() / part.cols());
    for (int axis = SiftFeature::kLength - 1; axis >= SiftFeature::kLength - kSiftAxes / 2; --axis)
      write_line(solver.eigenvectors().col(axis) * kSiftAxisUnit / std::sqrt(solver.eigenvalues()(axis)));
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
