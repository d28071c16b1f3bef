#pragma once

#include "agent/probes/locals/field_reader.h"

#include <functional>
#include <optional>

namespace loomglass::agent {

/// The elements of one of the JDK's common lists, sets and maps, read from its fields. The
/// application may change it meanwhile, so every walk is bounded.
class CollectionView {
public:
    /// An element of a list or set is a key.
    struct Entry {
        jobject key = nullptr;
        jobject value = nullptr;
    };
    struct Shape;

    /// Nothing for any other object.
    static std::optional<CollectionView> of(FieldReader& fields, jobject object);

    bool isMap() const { return isMap_; }
    std::int64_t size() const;
    std::vector<Entry> page(std::int64_t first, std::size_t count) const;

private:
    /// Says whether it wants more.
    using Visit = std::function<bool(Entry)>;

    CollectionView(FieldReader& fields, jobject object, const Shape& shape, bool isMap)
        : fields_(fields), object_(object), shape_(shape), isMap_(isMap) {}

    jobject storage() const;
    jobject at(jobject array, std::int64_t index) const;
    Entry entryOf(jobject node) const;
    std::vector<Entry> inlineEntries() const;
    void walk(const Visit& visit) const;
    bool walkChain(jobject node, const Visit& visit) const;
    void walkBuckets(const Visit& visit) const;
    void walkTree(const Visit& visit) const;

    FieldReader& fields_;
    jobject object_;
    const Shape& shape_;
    bool isMap_;
};

} // namespace loomglass::agent
