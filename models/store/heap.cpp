#include "models/store/heap.h"

#include <algorithm>
#include <map>

namespace loomglass {

const ThreadBytes* ThreadMemory::find(ThreadId thread) const {
    const auto found = std::ranges::lower_bound(threads, thread, {}, &ThreadBytes::thread);
    return found != threads.end() && found->thread == thread ? &*found : nullptr;
}

std::shared_ptr<const HeapCount> HeapFacts::count(HeapScope scope, bool reachable) const {
    const auto found = std::ranges::find_if(counts, [&](const auto& each) {
        return each->scope == scope && each->reachable == reachable;
    });
    return found != counts.end() ? *found : nullptr;
}

std::string sourceName(std::string_view binaryName) {
    static const std::map<std::string_view, std::string_view> primitives{
        {"Z", "boolean"}, {"B", "byte"}, {"C", "char"},  {"S", "short"},
        {"I", "int"},     {"J", "long"}, {"F", "float"}, {"D", "double"}};
    const std::size_t dimensions = binaryName.find_first_not_of('[');
    if (dimensions == 0 || dimensions == std::string_view::npos) {
        return std::string(binaryName);
    }
    const std::string_view element = binaryName.substr(dimensions);
    const auto primitive = primitives.find(element);
    std::string name(primitive != primitives.end() ? primitive->second
                                                   : element.substr(1, element.size() - 2));
    for (std::size_t i = 0; i < dimensions; ++i) {
        name += "[]";
    }
    return name;
}

std::string formatChange(std::int64_t change, std::string (*format)(std::int64_t)) {
    return change == 0 ? "0" : (change > 0 ? "+" : "-") + format(std::abs(change));
}

} // namespace loomglass
