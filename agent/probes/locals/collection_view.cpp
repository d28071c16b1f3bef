#include "agent/probes/locals/collection_view.h"

#include <algorithm>
#include <array>

namespace loomglass::agent {

struct CollectionView::Shape {
    enum Layout { Array, Ring, Probed, Inline, Chain, Buckets, Tree, Wraps, WrapsKeys };

    /// After `java.util.`
    std::string_view className;
    Layout layout;
    /// The rest are names of fields. Only a map has a value.
    std::string_view storage;
    std::string_view size;
    std::string_view key;
    std::string_view value;
    std::string_view next;
};

namespace {

using CollectionShape = CollectionView::Shape;

const CollectionShape* collectionShapeOf(const ClassFacts& facts) {
    using enum CollectionShape::Layout;
    static constexpr auto shapes = std::to_array<CollectionShape>({
        {"ArrayList", Array, "elementData", "size"},
        {"Vector", Array, "elementData", "elementCount"},
        {"PriorityQueue", Array, "queue", "size"},
        {"Arrays$ArrayList", Array, "a"},
        {"concurrent.CopyOnWriteArrayList", Array, "array"},
        {"ImmutableCollections$ListN", Array, "elements"},
        {"ArrayDeque", Ring, "elements"},
        {"ImmutableCollections$SetN", Probed, "elements", "size"},
        {"ImmutableCollections$MapN", Probed, "table", "size", "", "next slot"},
        {"ImmutableCollections$List12", Inline, "e1", "", "e0"},
        {"ImmutableCollections$Set12", Inline, "e1", "", "e0"},
        {"ImmutableCollections$Map1", Inline, "", "", "k0", "v0"},
        {"Collections$SingletonList", Inline, "", "", "element"},
        {"Collections$SingletonMap", Inline, "", "", "k", "v"},
        {"LinkedList", Chain, "first", "size", "item", "", "next"},
        {"LinkedHashMap", Chain, "head", "size", "key", "value", "after"},
        {"HashMap", Buckets, "table", "size", "key", "value", "next"},
        {"Hashtable", Buckets, "table", "count", "key", "value", "next"},
        {"concurrent.ConcurrentHashMap", Buckets, "table", "", "key", "val", "next"},
        {"TreeMap", Tree, "root", "size", "key", "value"},
        {"HashSet", WrapsKeys, "map"},
        {"TreeSet", WrapsKeys, "m"},
        {"concurrent.ConcurrentHashMap$KeySetView", WrapsKeys, "map"},
        {"Collections$UnmodifiableCollection", Wraps, "c"},
        {"Collections$SynchronizedCollection", Wraps, "c"},
        {"Collections$UnmodifiableMap", Wraps, "m"},
        {"Collections$SynchronizedMap", Wraps, "m"},
    });
    constexpr std::string_view package = "java.util.";
    for (const std::string_view name : facts.lineage) {
        // It extends Hashtable, but keeps its entries elsewhere.
        static constexpr CollectionShape properties{"Properties", Wraps, "map"};
        if (name == "java.util.Properties") {
            return &properties;
        }
        if (name.starts_with(package)) {
            const auto* shape =
                std::ranges::find(shapes, name.substr(package.size()), &CollectionShape::className);
            if (shape != shapes.end()) {
                return shape;
            }
        }
    }
    return nullptr;
}

std::runtime_error collectionChanging() {
    return std::runtime_error("The application is rearranging this collection. Try again.");
}

} // namespace

std::optional<CollectionView> CollectionView::of(FieldReader& fields, jobject object) {
    constexpr int mostWrappers = 8;
    bool keysOnly = false;
    for (int i = 0; i < mostWrappers && object != nullptr; ++i) {
        const Shape* shape = collectionShapeOf(fields.classOf(object));
        if (shape == nullptr) {
            break;
        }
        if (shape->layout != Shape::Wraps && shape->layout != Shape::WrapsKeys) {
            return CollectionView(fields, object, *shape, !keysOnly && !shape->value.empty());
        }
        keysOnly = keysOnly || shape->layout == Shape::WrapsKeys;
        object = fields.reference(object, shape->storage);
    }
    return std::nullopt;
}

jobject CollectionView::storage() const {
    return fields_.reference(object_, shape_.storage);
}

jobject CollectionView::at(jobject array, std::int64_t index) const {
    if (index >= fields_.length(array)) {
        throw collectionChanging();
    }
    return fields_.element(array, 'L', static_cast<jsize>(index)).l;
}

CollectionView::Entry CollectionView::entryOf(jobject node) const {
    return {fields_.reference(node, shape_.key),
            isMap_ ? fields_.reference(node, shape_.value) : nullptr};
}

std::vector<CollectionView::Entry> CollectionView::inlineEntries() const {
    std::vector entries{entryOf(object_)};
    if (!shape_.storage.empty()) {
        const jvm::Jni jni = fields_.jni;
        jobject absent = jni.staticField(jni.coreClass("java/util/ImmutableCollections"), "EMPTY",
                                         "Ljava/lang/Object;");
        if (jobject second = storage(); jni->IsSameObject(second, absent) == JNI_FALSE) {
            entries.push_back({second});
        }
    }
    return entries;
}

std::int64_t CollectionView::size() const {
    if (!shape_.size.empty()) {
        return fields_.jdkField(object_, shape_.size).i;
    }
    if (shape_.layout == Shape::Inline) {
        return std::ssize(inlineEntries());
    }
    if (shape_.layout == Shape::Ring) {
        const jint span = fields_.jdkField(object_, "tail").i - fields_.jdkField(object_, "head").i;
        return span < 0 ? span + fields_.length(storage()) : span;
    }
    if (shape_.layout == Shape::Array) {
        return fields_.length(storage());
    }
    // A ConcurrentHashMap spreads its count over cells.
    std::int64_t count = fields_.jdkField(object_, "baseCount").j;
    jobject cells = fields_.reference(object_, "counterCells");
    for (jsize i = 0; i < fields_.length(cells); ++i) {
        count += fields_.jdkField(at(cells, i), "value").j;
    }
    return count;
}

std::vector<CollectionView::Entry> CollectionView::page(std::int64_t first,
                                                        std::size_t count) const {
    std::vector<Entry> entries;
    const std::int64_t total = size();
    if (shape_.layout == Shape::Array || shape_.layout == Shape::Ring) {
        jobject array = storage();
        const jint head = shape_.layout == Shape::Ring ? fields_.jdkField(object_, "head").i : 0;
        const jsize capacity = fields_.length(array);
        for (auto i = first; i < std::min<std::int64_t>(total, capacity) && entries.size() < count;
             ++i) {
            entries.push_back({at(array, (head + i) % capacity)});
        }
    } else if (first < total) {
        walk([&](Entry entry) {
            if (first-- <= 0) {
                entries.push_back(entry);
            }
            return entries.size() < count;
        });
    }
    return entries;
}

void CollectionView::walk(const Visit& visit) const {
    if (shape_.layout == Shape::Inline) {
        std::ranges::for_each(inlineEntries(), visit);
    } else if (shape_.layout == Shape::Chain) {
        walkChain(storage(), visit);
    } else if (shape_.layout == Shape::Buckets) {
        walkBuckets(visit);
    } else if (shape_.layout == Shape::Tree) {
        walkTree(visit);
    } else {
        jobject table = storage();
        for (jsize i = 0; i < fields_.length(table); i += isMap_ ? 2 : 1) {
            jobject key = at(table, i);
            if (key != nullptr && !visit({key, isMap_ ? at(table, i + 1) : nullptr})) {
                return;
            }
        }
    }
}

bool CollectionView::walkChain(jobject node, const Visit& visit) const {
    for (; node != nullptr; node = fields_.reference(node, shape_.next)) {
        if (!visit(entryOf(node))) {
            return false;
        }
    }
    return true;
}

void CollectionView::walkBuckets(const Visit& visit) const {
    jobject table = storage();
    const jsize length = fields_.length(table);
    for (jsize i = 0; i < length; ++i) {
        jobject node = at(table, i);
        const std::string_view type =
            node == nullptr ? std::string_view() : fields_.classOf(node).name();
        if (type.ends_with("$ForwardingNode")) {
            throw collectionChanging();
        }
        if (!type.ends_with("$ReservationNode") &&
            !walkChain(type.ends_with("$TreeBin") ? fields_.reference(node, "first") : node,
                       visit)) {
            return;
        }
    }
}

void CollectionView::walkTree(const Visit& visit) const {
    constexpr std::size_t deepestBalanced = 64;
    std::vector<jobject> path;
    for (jobject node = storage(); node != nullptr || !path.empty();) {
        if (path.size() > deepestBalanced) {
            throw collectionChanging();
        }
        if (node != nullptr) {
            node = fields_.reference(path.emplace_back(node), "left");
        } else if (visit(entryOf(path.back()))) {
            node = fields_.reference(path.back(), "right");
            path.pop_back();
        } else {
            return;
        }
    }
}

} // namespace loomglass::agent
