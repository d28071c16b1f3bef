#pragma once

#include "models/ports/session.h"

namespace loomglass::test {

/// The first thread of that name. Throws if there is none.
const Thread& threadNamed(const Snapshot& snapshot, std::string_view name);
/// As in a stack trace, innermost first.
std::vector<std::string> framesOf(const Snapshot& snapshot, const Thread& thread);
/// Takes censuses until one fits. Throws if none does in time.
SnapshotPtr refreshUntil(const SessionPtr& session,
                         const std::function<bool(const Snapshot&)>& fits);

} // namespace loomglass::test
