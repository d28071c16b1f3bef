#pragma once

#include "models/ports/session.h"

namespace loomglass {

/// By its first bytes. "-" is standard input, which counts only if it is a file.
bool isRecording(const std::string& path);
/// Reads the whole file once, and then keeps only where its moments are.
SessionPtr openRecordingSession(const std::string& path, const Work& work);

} // namespace loomglass
