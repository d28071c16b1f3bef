#pragma once

#include "models/store/ids.h"

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace loomglass {

/// What it cost to get an answer about the heap.
struct HeapPause {
    WallTime time;
    /// 0 if the target did not pause.
    Duration length{};
    /// The bytes of the heap that were in use.
    std::int64_t used = 0;
};

enum class HeapScope : std::uint8_t { All, Tagged, Untagged };
inline constexpr std::array<std::string_view, 3> heapScopeNames{"all", "tagged", "untagged"};

struct ClassCount {
    /// Lasts for the JVM's life. It is 0, and the loader is empty, if the count cannot say which of
    /// several classes with this name it is.
    std::uint32_t id = 0;
    /// A binary name, such as `[B`.
    std::string name;
    std::string loader;
    std::int64_t count = 0;
    std::int64_t bytes = 0;
    /// Since the count before, if that is known.
    std::optional<std::int64_t> countChange;
    std::optional<std::int64_t> bytesChange;
};

struct HeapCount {
    HeapScope scope = HeapScope::All;
    /// Only what has survived a full collection.
    bool reachable = false;
    HeapPause pause;
    /// When the count was taken that the changes refer to.
    std::optional<WallTime> since;
    /// Most bytes first.
    std::vector<ClassCount> classes;
};

struct TagSample {
    WallTime time;
    std::int64_t alive = 0;
    std::int64_t bytes = 0;
};

struct TagSet {
    std::string name;
    /// Such as "instances of shop.Order".
    std::string source;
    HeapPause pause;
    std::int64_t tagged = 0;
    /// Oldest first, and never empty.
    std::vector<TagSample> samples;

    std::int64_t alive() const { return samples.back().alive; }
    std::int64_t freed() const { return tagged - alive(); }
    std::int64_t bytes() const { return samples.back().bytes; }
};

struct ThreadBytes {
    ThreadId thread = 0;
    /// Objects of the walk's subject.
    std::int64_t held = 0;
    std::int64_t chunkBytes = 0;
    std::int64_t localBytes = 0;

    /// What lists of threads are sorted by, largest first.
    auto weight() const { return std::tuple(chunkBytes + localBytes, held, ~thread); }
};

/// The values of one ThreadLocal that are of one class, with all that they reach and that no static
/// field does.
struct ThreadLocalUse {
    /// The static field that has the ThreadLocal, or else "a" and its class.
    std::string name;
    std::string valueClass;
    /// In rising order.
    std::vector<ThreadId> threads;
    std::int64_t bytes = 0;
    /// Of the threads.
    std::int64_t medianBytes = 0;
};

/// What a holders walk found out about each thread.
struct ThreadMemory {
    /// What `held` counts, such as "shop.Order" or "all tag sets".
    std::string subject;
    HeapPause pause;
    /// By rising id.
    std::vector<ThreadBytes> threads;
    /// Most bytes first.
    std::vector<ThreadLocalUse> locals;

    /// Null for a thread that the walk did not meet.
    const ThreadBytes* find(ThreadId thread) const;
};

/// The last answers that anyone has asked for. Each has its own time.
struct HeapFacts {
    std::int64_t used = 0;
    std::int64_t max = 0;
    /// At most one for each scope, of reachable objects and of all.
    std::vector<std::shared_ptr<const HeapCount>> counts;
    std::shared_ptr<const std::vector<TagSet>> sets = std::make_shared<std::vector<TagSet>>();
    /// Null before the first holders walk.
    std::shared_ptr<const ThreadMemory> memory;

    /// Null if there is none.
    std::shared_ptr<const HeapCount> count(HeapScope scope, bool reachable) const;
};

/// `byte[]` for `[B`. The name of a class that is no array stays.
std::string sourceName(std::string_view binaryName);
/// "+1,200", "-3" or "0", from a figure and the way to format its size.
std::string formatChange(std::int64_t change, std::string (*format)(std::int64_t));

} // namespace loomglass
