#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>
#include <mutex>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace saccade::image {

inline void check_cuda(cudaError_t status) {
  if (status != cudaSuccess)
    throw std::runtime_error(std::string("the GPU failed (") + cudaGetErrorString(status) +
                             "); --device cpu avoids it");
}

/// Memory that only grows, since allocating it takes longer than most jobs.
template <cudaError_t (*kAllocate)(void**, size_t), cudaError_t (*kFree)(void*)>
class CudaBuffer {
 public:
  template <class T>
  T* at_least(size_t count) {
    if (count * sizeof(T) > bytes_) {
      bytes_ = 0;
      memory_.reset();
      void* fresh = nullptr;
      check_cuda(kAllocate(&fresh, count * sizeof(T)));
      memory_.reset(fresh);
      bytes_ = count * sizeof(T);
    }
    return static_cast<T*>(memory_.get());
  }

 private:
  std::unique_ptr<void, cudaError_t (*)(void*)> memory_{nullptr, kFree};
  size_t bytes_ = 0;
};
using DeviceBuffer = CudaBuffer<cudaMalloc, cudaFree>;
using PinnedBuffer = CudaBuffer<cudaMallocHost, cudaFreeHost>;

/// Carries a job through the GPU in batches: while one is copied to pinned memory, the others travel or are worked on.
class Conveyor {
 public:
  /// One for the caller alone, which goes back to be used again.
  static std::shared_ptr<Conveyor> take() {
    static std::mutex mutex;
    static auto& idle = *new std::vector<Conveyor*>;  // never freed: at exit, the runtime may be gone first
    const std::scoped_lock lock(mutex);
    if (idle.empty()) idle.push_back(new Conveyor);
    Conveyor* taken = idle.back();
    idle.pop_back();
    return {taken, [](Conveyor* used) {
              const std::scoped_lock again(mutex);
              idle.push_back(used);
            }};
  }

  /// A copy on the device, good until the next call.
  const float* hold(std::span<const float> values) {
    float* held = held_.at_least<float>(values.size());
    check_cuda(cudaMemcpyAsync(held, values.data(), values.size_bytes(), cudaMemcpyHostToDevice, slots_[0].stream));
    check_cuda(cudaStreamSynchronize(slots_[0].stream));
    return held;
  }

  template <class In>
  struct Items {
    const In* data;
    size_t count;
    size_t length;
    size_t lookahead = 0;  ///< How many of the following items each needs too.
  };
  /// `launch(items, count, results, stream)` finds `results` zeroed, with `width` elements for each item.
  template <class In, class Out, class Launch>
  void run(Items<In> items, void* results, size_t width, const Launch& launch) {
    constexpr size_t kBatchBytes = size_t{1} << 20U;  // small enough to stay in the CPU's cache until it is sent
    const size_t batch = std::max<size_t>(1, kBatchBytes / std::max(items.length * sizeof(In), width * sizeof(Out)));
    for (Slot& slot : slots_) slot.destination = nullptr;
    for (size_t first = 0; first < items.count; first += batch) {
      Slot& slot = slots_[first / batch % slots_.size()];
      slot.collect();
      const size_t count = std::min(batch, items.count - first);
      const size_t room = (batch + items.lookahead) * items.length;
      const size_t bytes = (count + items.lookahead) * items.length * sizeof(In);
      In* in = slot.in.at_least<In>(room);
      Out* out = slot.out.at_least<Out>(batch * width);
      slot.due = {slot.returned.at_least<char>(batch * width * sizeof(Out)), count * width * sizeof(Out)};
      slot.destination = static_cast<Out*>(results) + first * width;
      void* staged = std::memcpy(slot.staged.at_least<In>(room), items.data + first * items.length, bytes);
      check_cuda(cudaMemcpyAsync(in, staged, bytes, cudaMemcpyHostToDevice, slot.stream));
      check_cuda(cudaMemsetAsync(out, 0, slot.due.size(), slot.stream));
      launch(in, count, out, slot.stream);
      check_cuda(cudaGetLastError());
      check_cuda(cudaMemcpyAsync(slot.due.data(), out, slot.due.size(), cudaMemcpyDeviceToHost, slot.stream));
    }
    for (Slot& slot : slots_) slot.collect();
  }

 private:
  struct Slot {
    Slot() { check_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking)); }
    void collect() {
      if (destination == nullptr) return;
      check_cuda(cudaStreamSynchronize(stream));
      std::memcpy(destination, due.data(), due.size());
      destination = nullptr;
    }

    cudaStream_t stream{};
    PinnedBuffer staged, returned;
    DeviceBuffer in, out;
    std::span<char> due;
    void* destination = nullptr;
  };

  std::array<Slot, 3> slots_;
  DeviceBuffer held_;
};

}  // namespace saccade::image
