#pragma once

#include "agent/probes/census/containers.h"
#include "agent/probes/census/mount_marks.h"
#include "agent/probes/census/thread_table.h"
#include "agent/probes/waits/resources.h"

namespace loomglass::agent {

/// All that the stream's readers know, so that a census need send only what has changed.
class Ledger {
public:
    Ledger(const JavaView& java, Stream& stream)
        : threads(symbols, stream),
          containers(java, symbols),
          resources(java, symbols, stream),
          stream_(stream) {}

    /// Drops the symbols of threads that are gone, once they outweigh the rest. If it did, every
    /// symbol's id has changed, and the next census must be a keyframe.
    bool compact() {
        constexpr std::size_t slack = 8U << 20;
        if (symbols.bytes() <= 2 * liveSymbolBytes_ + slack) {
            return false;
        }
        const SymbolTable old = std::exchange(symbols, {});
        threads.importFrom(old);
        containers.importFrom(old);
        resources.importFrom(old);
        liveSymbolBytes_ = symbols.bytes();
        return true;
    }

    void beginCensus(std::uint32_t tick, bool keyframe) {
        keyframe_ = keyframe;
        mounts.beginCensus();
        threads.beginCensus(tick, keyframe);
        resources.beginCensus(keyframe);
        containers.beginCensus();
    }

    void endCensus() {
        threads.endCensus();
        resources.endCensus();
        containers.endCensus(stream_, keyframe_);
        liveSymbolBytes_ = liveSymbolBytes_ != 0 ? liveSymbolBytes_ : symbols.bytes();
    }

    SymbolTable symbols;
    ThreadTable threads;
    Containers containers;
    Resources resources;
    MountMarks mounts;

private:
    Stream& stream_;
    bool keyframe_ = false;
    std::size_t liveSymbolBytes_ = 0;
};

} // namespace loomglass::agent
