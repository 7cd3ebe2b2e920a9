#pragma once

#include <string>
#include <string_view>

// Build Whisper (Radford et al., 2023) as two ONNX models, from weights as Hugging Face names them.
namespace saccade::inference {

/// The decoder's file, beside the encoder's.
inline constexpr const char* kWhisperDecoderFile = "decoder.onnx";

/// Takes a log-mel spectrogram of 2N frames, and the positions 0 to N-1. Gives the keys and values of the sound for
/// each layer of the decoder.
std::string export_whisper_encoder(std::string_view safetensors);

/// Takes one token and its position, the encoder's outputs, and for each layer the keys and values of the tokens
/// before, [1, tokens, width]. Gives this token's keys and values, then the next one's logits.
std::string export_whisper_decoder(std::string_view safetensors);

}  // namespace saccade::inference
