#pragma once

#include "app/sources/dumps/dump.h"
#include "models/store/store.h"

namespace loomglass::dumps {

/// Fills the store, which has the dump's stacks already, and publishes it. Threads that `previous`
/// has too keep their ages; it is null for the first dump.
SnapshotPtr snapshotOf(const Dump& dump, Store& store, const Snapshot* previous);

} // namespace loomglass::dumps
