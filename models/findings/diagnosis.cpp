#include "models/findings/diagnosis.h"

namespace loomglass {

Diagnosis diagnose(SnapshotPtr snapshot, std::span<const SnapshotPtr> /*earlier*/) {
    return {.snapshot = std::move(snapshot)};
}

Diagnosis diagnose(const Session& /*session*/, SnapshotPtr snapshot, const Work& /*work*/) {
    return diagnose(std::move(snapshot));
}

} // namespace loomglass
