#pragma once

#include <cstdint>
#include <span>

namespace flatbuffers {
struct TypeTable;
}

namespace loomglass::protocol {

/// What the FlatBuffers verifier lets through, in a buffer that it has passed: vectors that are not
/// aligned, and parts that are pointed to so often that a small message unpacks to a huge one.
bool hasPlainLayout(std::span<const std::uint8_t> buffer, const flatbuffers::TypeTable& root);

} // namespace loomglass::protocol
