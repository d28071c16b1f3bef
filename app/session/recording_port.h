#pragma once

#include "app/session/live_feature.h"

namespace loomglass {

std::unique_ptr<Port> makeRecordingPort(const LiveContext& context);

/// Leaves nothing at `path`. Throws if a file is there without `overwrite`, or anything else is.
void clearRecordingPath(const std::string& path, bool overwrite);

} // namespace loomglass
