#pragma once

#include "models/store/ids.h"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace loomglass::dumps {

enum class Format : std::uint8_t {
    /// `Thread.dump_to_file`, with and without `-format=json`.
    Json,
    Plain,
    /// `Thread.print`, `jstack` or SIGQUIT.
    Print
};

/// A `Thread.State`.
enum class JavaState : std::uint8_t { Unstated, Runnable, Blocked, Waiting, TimedWaiting };

enum class WaitKind : std::uint8_t { None, Park, Enter, ObjectWait, ClassInit };

/// What a thread waits for. `object` is a position in `Dump::objects`.
struct Wait {
    WaitKind kind = WaitKind::None;
    std::uint32_t object = 0;
};

struct DumpObject {
    /// Its class, or the class that is being initialised.
    std::string_view type;
    std::uint32_t hash = 0;
    /// Who holds its monitor, and who holds it as a `java.util.concurrent` lock.
    ThreadId monitorOwner = 0;
    ThreadId lockOwner = 0;
    /// Two threads are said to hold its monitor, having been read at different times.
    bool disputed = false;
};

struct DumpThread {
    ThreadId id = 0;
    ThreadId carrier = 0;
    std::string_view name;
    StackId stack = 0;
    std::uint32_t container = 0;
    Wait wait;
    JavaState state = JavaState::Unstated;
    std::optional<bool> isVirtual;
    bool stackCut = false;
    bool stackUnread = false;
    /// `Thread.print` saw it with this stack, and would have named a class that it waits for.
    bool printed = false;
};

struct DumpContainer {
    std::string_view name;
    std::string_view parent;
    ThreadId owner = 0;
};

/// What one dump says, with nothing inferred. Its text belongs to a `DumpMemory`.
struct Dump {
    Format format = Format::Json;
    std::string fileName;
    std::int64_t pid = 0;
    std::optional<WallTime> time;
    std::string version;
    std::vector<DumpThread> threads;
    std::vector<DumpContainer> containers;
    std::vector<DumpObject> objects;
    std::vector<std::pair<ThreadId, Duration>> cpuTimes;
    std::uint64_t unlisted = 0;
    /// It ends early, so threads are missing.
    bool cut = false;
    /// The facts of a `Thread.print` have been added.
    bool merged = false;
};

} // namespace loomglass::dumps
