#include "saccade/fleet/protocol.h"

#include <zstd.h>

#include <bit>
#include <cmath>
#include <cstring>

#include "saccade/base/error.h"

namespace saccade::fleet {
namespace {

static_assert(std::endian::native == std::endian::little);
constexpr uint8_t kProtocolVersion = 4;
constexpr double kLargestReal = 1e12;  // far beyond any time or scale, and small enough that sums stay finite

struct ByteWriter {
  void put(auto number) { bytes.append(reinterpret_cast<const char*>(&number), sizeof number); }
  void put_text(std::string_view text) {
    put(static_cast<uint32_t>(text.size()));
    bytes += text;
  }
  std::string bytes;
};

struct ByteReader {
  static void require(bool sound) {
    if (!sound) throw Error("a message is damaged or too large");
  }
  std::string_view take(size_t count) {
    require(count <= rest.size());
    return std::exchange(rest, rest.substr(count)).substr(0, count);
  }
  template <class Number>
  Number get() {
    Number number{};
    take(sizeof number).copy(reinterpret_cast<char*>(&number), sizeof number);
    if constexpr (std::is_floating_point_v<Number>) require(std::abs(number) < kLargestReal);
    return number;
  }
  std::string_view get_text() { return take(get<uint32_t>()); }
  std::string_view rest;
};

std::string compressed(std::span<const float> values) {
  const size_t count = values.size();
  std::string planes(values.size_bytes(), 0);
  for (size_t index = 0; index < count; ++index) {
    const auto bytes = std::bit_cast<std::array<char, sizeof(float)>>(values[index]);
    for (size_t plane = 0; plane < bytes.size(); ++plane) planes[plane * count + index] = bytes[plane];
  }
  std::string packed(ZSTD_compressBound(planes.size()), 0);
  packed.resize(ZSTD_compress(packed.data(), packed.size(), planes.data(), planes.size(), 1));
  return packed;
}

std::vector<float> expanded(std::string_view packed, size_t count) {
  ByteReader::require(ZSTD_getFrameContentSize(packed.data(), packed.size()) == count * sizeof(float));
  std::string planes(count * sizeof(float), 0);
  ByteReader::require(ZSTD_decompress(planes.data(), planes.size(), packed.data(), packed.size()) == planes.size());
  std::vector<float> values(count);
  for (size_t index = 0; index < count; ++index) {
    values[index] = std::bit_cast<float>(
        std::array{planes[index], planes[count + index], planes[2 * count + index], planes[3 * count + index]});
  }
  return values;
}

}  // namespace

std::string encode(const Message& message) {
  ByteWriter writer;
  writer.put(kProtocolVersion);
  writer.put(message.kind);
  writer.put_text(message.subject);
  writer.put(message.number);
  if (message.kind >= Message::Kind::kPing) {
    for (const Seconds time : {message.captured, message.sent, message.coding}) writer.put(time.count());
    writer.put(message.scale);
    writer.put(static_cast<uint8_t>(message.held));
    writer.put(message.stream);
  }
  writer.bytes += message.payload;
  return std::move(writer.bytes);
}

Message decode(std::string_view bytes) {
  ByteReader reader{bytes};
  if (reader.get<uint8_t>() != kProtocolVersion) throw Error("the two ends are of different releases of Saccade");
  Message message{reader.get<Message::Kind>(), std::string(reader.get_text()), reader.get<int64_t>()};
  if (message.kind >= Message::Kind::kPing) {
    for (Seconds* time : {&message.captured, &message.sent, &message.coding}) *time = Seconds(reader.get<double>());
    message.scale = reader.get<float>();
    message.held = reader.get<uint8_t>() != 0;
    message.stream = reader.get<Stream>();
  }
  ByteReader::require(message.kind <= Message::Kind::kDetected && message.scale > 0 && message.stream <= Stream::kFine);
  message.payload = reader.rest;
  return message;
}

std::string pack(const inference::Tensors& tensors) {
  ByteWriter writer;
  for (const auto& [name, tensor] : tensors) {
    writer.put_text(name);
    writer.put(static_cast<uint8_t>(tensor.shape.size()));
    for (const int64_t length : tensor.shape) writer.put(static_cast<uint32_t>(length));
    writer.put_text(compressed(tensor.values));
  }
  return std::move(writer.bytes);
}

inference::Tensors unpack(std::string_view bytes) {
  constexpr size_t kMostTensors = 1024;
  inference::Tensors tensors;
  size_t room = kLargestFrameMessage / sizeof(float);
  for (ByteReader reader{bytes}; !reader.rest.empty();) {
    inference::Tensor& tensor = tensors[std::string(reader.get_text())];
    tensor.shape.resize(reader.get<uint8_t>());
    size_t count = 1;
    for (int64_t& length : tensor.shape) {
      length = reader.get<uint32_t>();
      count *= length;
      ByteReader::require(count <= room);
    }
    ByteReader::require(count <= room && tensors.size() <= kMostTensors);
    room -= count;
    tensor.values = expanded(reader.get_text(), count);
  }
  return tensors;
}

}  // namespace saccade::fleet
