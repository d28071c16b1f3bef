#pragma once

#include "agent/probes/locals/method_facts.h"
#include "agent/protocol/locals_generated.h"

namespace loomglass::agent {

/// A frame that stack traces show.
struct OpenFrame {
    std::shared_ptr<MethodFacts> facts;
    jmethodID method = nullptr;
    jlocation bci = 0;
    /// JVMTI counts hidden frames too.
    jint jvmtiDepth = 0;

    const std::vector<Local>& locals() const { return facts->localsAt(bci); }
};

struct SlotValue {
    jvalue value{};
    /// Why there is no value.
    std::string_view unavailable;
};

/// A thread's stack at one moment, whose locals can be read.
class OpenStack {
public:
    /// The most frames that are asked of JVMTI.
    static constexpr jint deepest = 2048;

    virtual ~OpenStack() = default;

    /// An object comes as a local reference.
    virtual SlotValue read(std::size_t depth, const Local& local) = 0;

    /// The depth that a client's frame has now. Throws if the stack has no such frame.
    std::size_t locate(const wire::locals::Place* place) const;

    std::vector<OpenFrame> frames;
    /// What holds for all its values.
    std::string note;

protected:
    OpenStack(MethodCache& methods, std::span<const jvmtiFrameInfo> trace);
};

std::vector<jvmtiFrameInfo> traceOf(jvm::Jvmti jvmti, jthread thread);
/// The JVM keeps a boolean, byte, char or short in a slot as an int.
jvalue narrowedFromInt(char kind, jint value);

} // namespace loomglass::agent
