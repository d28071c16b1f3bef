#include "agent/probes/heap/class_table.h"

#include <boost/algorithm/string/case_conv.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>

namespace loomglass::agent {
namespace {

/// `int[][]` is `[[I`. Any other name stays.
std::string withBinaryArrays(std::string_view name) {
    static const std::map<std::string_view, std::string> primitives{
        {"boolean", "Z"}, {"byte", "B"}, {"char", "C"},  {"short", "S"},
        {"int", "I"},     {"long", "J"}, {"float", "F"}, {"double", "D"}};
    std::string brackets;
    for (; name.ends_with("[]"); name.remove_suffix(2)) {
        brackets += '[';
    }
    if (brackets.empty()) {
        return std::string(name);
    }
    const auto primitive = primitives.find(name);
    return brackets +
           (primitive != primitives.end() ? primitive->second : fmt::format("L{};", name));
}

std::string lowerSimpleName(std::string_view name) {
    const std::string_view simple = name.substr(name.find_last_of(".$/") + 1);
    return boost::to_lower_copy(std::string(simple.substr(0, 100)), std::locale::classic());
}

std::size_t editDistance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t i = 1; i < row.size(); ++i) {
            const std::size_t replaced = diagonal + (letter == b[i - 1] ? 0 : 1);
            diagonal = std::exchange(row[i], std::min({replaced, row[i] + 1, row[i - 1] + 1}));
        }
    }
    return row.back();
}

std::vector<std::string_view> nearestNames(std::span<const LoadedClass> loaded,
                                           std::string_view name) {
    constexpr std::size_t most = 5;
    const std::string wanted = lowerSimpleName(name);
    const std::size_t tolerance = 1 + wanted.size() / 4;
    // By the distance of the simple names, then by that of the whole names.
    std::set<std::tuple<std::size_t, std::size_t, std::string_view>> ranked;
    for (const auto& [type, info] : loaded) {
        const std::string simple = lowerSimpleName(info->name);
        const std::size_t distance = editDistance(wanted, simple);
        const bool isPart = wanted.size() > 2 && simple.find(wanted) != std::string::npos;
        if ((distance <= tolerance || isPart) &&
            info->name.starts_with('[') == name.starts_with('[')) {
            ranked.emplace(distance, editDistance(name.substr(0, 200), info->name.substr(0, 200)),
                           info->name);
        }
    }
    std::vector<std::string_view> names;
    for (auto next = ranked.begin(); next != ranked.end() && names.size() < most; ++next) {
        names.push_back(std::get<std::string_view>(*next));
    }
    return names;
}

} // namespace

std::vector<LoadedClass> classesNamed(std::span<const LoadedClass> loaded, std::string_view name,
                                      ClassId id) {
    const std::string binary = withBinaryArrays(name);
    std::vector<LoadedClass> found;
    std::ranges::copy_if(loaded, std::back_inserter(found), [&](const LoadedClass& each) {
        return each.info->name == binary && (id == 0 || each.info->id == id);
    });
    if (!found.empty()) {
        return found;
    }
    const auto near = id == 0 ? nearestNames(loaded, binary) : std::vector<std::string_view>();
    throw std::invalid_argument(
        fmt::format("No class named {:.200} is loaded.", name) +
        (near.empty() ? "" : fmt::format(" Did you mean {}?", fmt::join(near, ", "))));
}

} // namespace loomglass::agent
