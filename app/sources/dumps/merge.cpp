#include "app/sources/dumps/merge.h"

#include <boost/unordered/unordered_flat_map.hpp>

namespace loomglass::dumps {
namespace {

class PrintMerger {
public:
    PrintMerger(Dump& full, const Dump& print) : full_(full), print_(print) {
        for (const DumpThread& thread : print.threads) {
            pairs_[thread.id].printed = &thread;
        }
        for (DumpThread& thread : full.threads) {
            if (const auto pair = pairs_.find(thread.id); pair != pairs_.end()) {
                pair->second.full = &thread;
                thread.isVirtual = pair->second.printed->isVirtual;
            }
        }
    }

    void run() {
        // A print names objects by address and a full dump by hash; a common waiter links them.
        forEachUnmoved([&](DumpThread& thread, const DumpThread& printed) {
            if (printed.wait.kind != WaitKind::None && printed.wait.kind == thread.wait.kind) {
                objects_.emplace(printed.wait.object, thread.wait.object);
            }
        });
        forEachUnmoved([&](DumpThread& thread, const DumpThread& printed) {
            thread.carrier = thread.carrier != 0 ? thread.carrier : printed.carrier;
            thread.state = thread.state != JavaState::Unstated ? thread.state : printed.state;
            if (printed.wait.kind != WaitKind::None && thread.wait.kind == WaitKind::None) {
                thread.wait = {printed.wait.kind, objectFor(printed.wait.object)};
            }
            // JDK 21 prints no more of a mounted thread than the class that it waits for.
            thread.printed = !printed.stackUnread;
        });
        for (const auto& [printed, own] : objects_) {
            const DumpObject& from = print_.objects[printed];
            adoptOwner(full_.objects[own].monitorOwner, from.monitorOwner);
            adoptOwner(full_.objects[own].lockOwner, from.lockOwner);
        }
    }

private:
    struct Pair {
        DumpThread* full = nullptr;
        const DumpThread* printed = nullptr;
    };

    bool unmoved(ThreadId id) const {
        const auto pair = pairs_.find(id);
        if (pair == pairs_.end() || pair->second.full == nullptr) {
            return false;
        }
        const DumpThread& printed = *pair->second.printed;
        const auto carrier = pairs_.find(printed.carrier);
        const Pair& witness =
            printed.stackUnread && carrier != pairs_.end() ? carrier->second : pair->second;
        return witness.full != nullptr && witness.full->stack == witness.printed->stack;
    }

    template <class Visit>
    void forEachUnmoved(Visit visit) {
        for (const DumpThread& printed : print_.threads) {
            if (unmoved(printed.id)) {
                visit(*pairs_[printed.id].full, printed);
            }
        }
    }

    std::uint32_t objectFor(std::uint32_t printed) {
        const auto [entry, added] = objects_.emplace(printed, full_.objects.size());
        if (added) {
            full_.objects.push_back({print_.objects[printed].type});
        }
        return entry->second;
    }

    void adoptOwner(ThreadId& owner, ThreadId printed) const {
        owner = owner == 0 && unmoved(printed) ? printed : owner;
    }

    Dump& full_;
    const Dump& print_;
    boost::unordered_flat_map<ThreadId, Pair> pairs_;
    /// From the print's objects to the full dump's.
    boost::unordered_flat_map<std::uint32_t, std::uint32_t> objects_;
};

} // namespace

void merge(Dump& full, const Dump& print) {
    PrintMerger(full, print).run();
    full.cpuTimes = print.cpuTimes;
    full.merged = true;
}

} // namespace loomglass::dumps
