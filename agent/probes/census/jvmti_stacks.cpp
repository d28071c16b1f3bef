#include "agent/probes/census/jvmti_stacks.h"

#include "agent/probes/census/thread_table.h"

namespace loomglass::agent {

std::vector<JvmtiStack> JvmtiStacks::read(std::span<const jthread> threads) {
    // Hidden frames count towards JVMTI's limit.
    constexpr jint deepest = 2 * maxStackDepth;
    // For a single thread JVMTI takes another way, a handshake. One way is enough to depend on.
    const std::array twice{threads.front(), threads.front()};
    const auto asked = threads.size() == 1 ? std::span<const jthread>(twice) : threads;
    jvm::Allocated<jvmtiStackInfo> infos(jvmti_);
    const auto start = std::chrono::steady_clock::now();
    jvmti_.check(jvmti_->GetThreadListStackTraces(static_cast<jint>(asked.size()), asked.data(),
                                                  deepest, infos.out()),
                 "GetThreadListStackTraces");
    timeInJvm_ += std::chrono::steady_clock::now() - start;
    std::vector<JvmtiStack> stacks;
    for (const jvmtiStackInfo& info : std::span(infos.get(), threads.size())) {
        JvmtiStack& stack =
            stacks.emplace_back(resolve(std::span(info.frame_buffer, info.frame_count)));
        stack.threadState = info.state;
        if (info.frame_count == deepest && stack.extent == wire::StackExtent::Whole) {
            stack.extent = wire::StackExtent::Cut;
        }
    }
    return stacks;
}

JvmtiStack JvmtiStacks::resolve(std::span<const jvmtiFrameInfo> frames) {
    JvmtiStack stack;
    for (const auto& [id, bci] : frames) {
        Known& method = known(id);
        if (!method.body) {
            return {.extent = wire::StackExtent::Unread};
        }
        stack.activations.push_back({&*method.body, bci});
        if (const jvm::Method& described = method.body->method; !described.hidden) {
            const auto [frame, isNew] = method.frames.try_emplace(bci);
            if (isNew) {
                frame->second = symbols_.frame(described, described.lineAt(bci));
            }
            stack.frames.push_back(frame->second);
        }
    }
    return stack;
}

JvmtiStacks::Known& JvmtiStacks::known(jmethodID id) {
    const auto [entry, isNew] = methods_.try_emplace(id);
    auto method = isNew ? ids_.describe(id) : std::nullopt;
    if (!method) {
        return entry->second;
    }
    // Names and lines stay JVMTI's, so that they check the walker's. The VM adds what JVMTI lacks.
    auto& body = entry->second.body;
    try {
        body = metadata_ != nullptr ? metadata_->body(hotspot::Metadata::methodOf(id))
                                    : hotspot::MethodBody{*method};
        method->hidden = body->method.hidden;
        body->method = std::move(*method);
    } catch (const hotspot::Unreadable&) {
        body.reset();
    }
    return entry->second;
}

} // namespace loomglass::agent
