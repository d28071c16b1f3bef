#pragma once

#include "models/store/symbols.h"
#include "models/store/thread.h"

namespace loomglass {

/// Why a thread with this stack would be waiting, if it is.
enum class WaitHint : std::uint8_t { None, Lock, Io, NativeIo, Sleep, Wait };

struct FrameRole {
    WaitHint hint = WaitHint::None;
    /// Part of how parking works, so the reason lies further out.
    bool mechanism = false;
};

FrameRole roleOf(const Frame& frame);
/// `roles` is indexed by frame id.
WaitHint hintOf(Stack stack, std::span<const FrameRole> roles);
/// `mounted` is true for a virtual thread that is on a carrier.
ThreadState stateOf(Activity activity, WaitHint hint, bool mounted);

} // namespace loomglass
