#include "models/store/states.h"

namespace loomglass {
namespace {

struct RoleRule {
    std::string_view classPrefix;
    std::string_view methodPrefix;
    FrameRole role;
};

constexpr FrameRole mechanism{WaitHint::None, true};

// The first rule that fits decides.
constexpr auto roleRules = std::to_array<RoleRule>({
    {"java.lang.Thread", "sleep", {WaitHint::Sleep}},
    {"java.lang.VirtualThread", "sleep", {WaitHint::Sleep}},
    {"java.lang.VirtualThread", "park", mechanism},
    {"java.lang.System$", "park", mechanism},
    {"jdk.internal.misc.VirtualThreads", "park", mechanism},
    {"jdk.internal.misc.Unsafe", "park", mechanism},
    {"java.util.concurrent.locks.LockSupport", "park", mechanism},
    {"java.util.concurrent.locks.AbstractQueued", "acquire", mechanism},
    {"java.util.concurrent.locks.AbstractQueued", "reacquire", {WaitHint::Lock}},
    {"java.util.concurrent.locks.AbstractQueued", "tryAcquire", mechanism},
    {"java.util.concurrent.locks.Reentrant", "", {WaitHint::Lock}},
    {"java.util.concurrent.locks.StampedLock", "", {WaitHint::Lock}},
    {"java.util.concurrent.Semaphore", "", {WaitHint::Lock}},
    {"sun.nio.ch.", "", {WaitHint::Io}},
});

bool isIoClass(std::string_view name) {
    return name.starts_with("sun.nio.") || name.starts_with("java.io.") ||
           name.starts_with("java.net.");
}

} // namespace

FrameRole roleOf(const Frame& frame) {
    if (frame.line == Frame::nativeLine && isIoClass(frame.className)) {
        return {WaitHint::NativeIo};
    }
    for (const RoleRule& rule : roleRules) {
        if (frame.className.starts_with(rule.classPrefix) &&
            frame.method.starts_with(rule.methodPrefix)) {
            return rule.role;
        }
    }
    return {};
}

WaitHint hintOf(Stack stack, std::span<const FrameRole> roles) {
    const auto reason =
        std::ranges::find_if(stack, [&](FrameId id) { return !roles[id].mechanism; });
    if (reason == stack.end()) {
        return stack.empty() ? WaitHint::None : WaitHint::Wait;
    }
    const WaitHint hint = roles[*reason].hint;
    return hint == WaitHint::None && reason != stack.begin() ? WaitHint::Wait : hint;
}

ThreadState stateOf(Activity activity, WaitHint hint, bool mounted) {
    const auto waiting = [&](ThreadState state) { return mounted ? ThreadState::Pinned : state; };
    switch (activity) {
    case Activity::Unknown:
        return ThreadState::Unknown;
    case Activity::New:
        return ThreadState::New;
    case Activity::Queued:
        return ThreadState::Queued;
    case Activity::Stopped:
        return ThreadState::Stopped;
    case Activity::Running:
    case Activity::Native:
        return hint == WaitHint::NativeIo ? ThreadState::Io : ThreadState::Running;
    case Activity::Blocked:
    case Activity::AwaitingClass:
        return waiting(ThreadState::Lock);
    case Activity::Sleeping:
        return waiting(ThreadState::Sleep);
    case Activity::Waiting:
    case Activity::WaitingTimed:
        return waiting(ThreadState::Wait);
    case Activity::Parked:
    case Activity::ParkedTimed:
        break;
    }
    switch (hint) {
    case WaitHint::Lock:
        return waiting(ThreadState::Lock);
    case WaitHint::Io:
        return waiting(ThreadState::Io);
    case WaitHint::Sleep:
        return waiting(ThreadState::Sleep);
    default:
        return waiting(ThreadState::Wait);
    }
}

} // namespace loomglass
