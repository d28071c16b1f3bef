#pragma once

#include "app/session/file_session.h"
#include "tests/support/paths.h"
#include "tests/support/process.h"
#include "tests/support/threads.h"

#include <map>

namespace loomglass::test {

/// The name of one thread of `DumpSubject`.
inline const std::string oddName = "<b>\"caf\u00e9\"</b> \\\n\U0001F9F5";

inline std::string dumpPath(const std::string& name) {
    return testsDirectory() / "fixtures/dumps" / name;
}

inline std::string dumpText(const std::string& name) {
    return contentOf(dumpPath(name));
}

inline SnapshotPtr openDumps(std::vector<std::string> names) {
    std::ranges::transform(names, names.begin(), dumpPath);
    return openFileSession(names, {})->latest();
}

/// Each thread's kind, state, name and stack, by id.
inline std::map<ThreadId, std::string> describeThreads(const Snapshot& snapshot) {
    std::map<ThreadId, std::string> threads;
    snapshot.forEachThread([&](ThreadIndex, const Thread& thread) {
        std::string& text = threads[thread.id];
        for (const auto word :
             {nameOf(thread.kind), nameOf(thread.state), snapshot.nameOf(thread)}) {
            text.append(word).append(" ");
        }
        for (const FrameId frame : snapshot.symbols.stack(thread.stack)) {
            text += toString(snapshot.symbols.frame(frame)) + " ";
        }
    });
    return threads;
}

} // namespace loomglass::test
