#include "models/store/store.h"

#include <fmt/core.h>

#include <stdexcept>

namespace loomglass {

Store::Store() {
    clear();
}

TextId Store::addText(std::string_view text) {
    draft_.texts.append(draft_.textMemory.keep(text));
    return static_cast<TextId>(draft_.texts.size() - 1);
}

void Store::put(ThreadIndex index, const Thread& thread) {
    if (index >= maxThreads) {
        throw std::length_error(fmt::format("Loomglass reads at most {} threads.", maxThreads));
    }
    Thread& stored = draft_.threads.edit(index);
    tally(stored, -1);
    stored = thread;
    tally(stored, +1);
}

void Store::tally(const Thread& thread, int change) {
    if (thread.id == 0) {
        return;
    }
    draft_.kindCounts[static_cast<std::size_t>(thread.kind)] += change;
    if (thread.kind == ThreadKind::Virtual) {
        draft_.stateCounts[static_cast<std::size_t>(thread.state)] += change;
    }
}

void Store::clear() {
    draft_.threads = {};
    draft_.containers = {};
    draft_.resources = {};
    draft_.texts = {};
    draft_.textMemory = {};
    draft_.carriers.clear();
    draft_.kindCounts = {};
    draft_.stateCounts = {};
    addText("");
    draft_.containers.append({});
    draft_.resources.append({});
}

} // namespace loomglass
