#pragma once

#include "agent/protocol/message.h"
#include "tests/fuzz/choices.h"

#include <vector>

namespace loomglass::fuzz {

/// The names of all tables in the protocol's schemas, without `loomglass.wire.`.
const std::vector<std::string>& tableNames();

/// A message of that table, which passes the verifier unless a rare choice damages it. Its numbers
/// are mostly below `usualIds`, so that they name something, and its texts are no paths.
protocol::Message makeMessage(std::string_view table, Choices& choices);
inline constexpr std::size_t usualIds = 32;

/// A message of these very bytes.
protocol::Message messageOf(std::uint32_t type, std::string_view body);

} // namespace loomglass::fuzz
