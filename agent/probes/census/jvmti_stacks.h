#pragma once

#include "agent/hotspot/method_ids.h"
#include "agent/probes/census/symbol_table.h"

#include <chrono>
#include <unordered_map>

namespace loomglass::agent {

struct Activation {
    const hotspot::MethodBody* body = nullptr;
    jlocation bci = 0;
};

struct JvmtiStack {
    jint threadState = 0;
    /// Hidden ones too.
    std::vector<Activation> activations;
    std::vector<FrameId> frames;
    wire::StackExtent extent = wire::StackExtent::Whole;
};

/// Stacks as JVMTI gives them: for threads that are on a CPU or a carrier, for checking the chunk
/// walker, and for all threads where the walker cannot be used.
class JvmtiStacks {
public:
    /// Keeps the pause of one `read` to about a millisecond.
    static constexpr std::size_t batchSize = 64;

    /// `metadata` may be null.
    JvmtiStacks(jvm::Jvmti jvmti, const hotspot::MethodIds& ids, SymbolTable& symbols,
                const hotspot::Metadata* metadata)
        : jvmti_(jvmti), ids_(ids), symbols_(symbols), metadata_(metadata) {}

    /// A redefined class keeps its method ids and changes its lines.
    void forgetMethods() { methods_.clear(); }

    /// One safepoint for all of them.
    std::vector<JvmtiStack> read(std::span<const jthread> threads);
    /// For frames that another probe has taken. The result is good until the next census.
    JvmtiStack resolve(std::span<const jvmtiFrameInfo> frames);

    /// Spent in `read`, waiting for the JVM to walk the stacks.
    std::chrono::nanoseconds timeInJvm() const { return timeInJvm_; }

private:
    struct Known {
        std::optional<hotspot::MethodBody> body;
        boost::unordered_flat_map<jlocation, FrameId> frames;
    };

    Known& known(jmethodID id);

    jvm::Jvmti jvmti_;
    const hotspot::MethodIds& ids_;
    SymbolTable& symbols_;
    const hotspot::Metadata* metadata_;
    std::unordered_map<jmethodID, Known> methods_;
    std::chrono::nanoseconds timeInJvm_{};
};

} // namespace loomglass::agent
