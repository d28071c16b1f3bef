#pragma once

#include "models/store/symbols.h"

#include <optional>

namespace loomglass::dumps {

/// Reads `module/Class.method(File:1)` and `Class.method(module/File:1)`. It points into `text`.
std::optional<Frame> parseFrame(std::string_view text);
/// `Thread.print` shows this frame, but `Thread.getStackTrace` does not.
bool isHidden(const Frame& frame);
/// A thread's stack can end in this frame.
bool isOutermost(const Frame& frame);

} // namespace loomglass::dumps
