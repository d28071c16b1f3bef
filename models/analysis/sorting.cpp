#include "models/analysis/sorting.h"

#include <boost/sort/pdqsort/pdqsort.hpp>
#include <boost/unordered/unordered_flat_map.hpp>

#include <charconv>
#include <numeric>

namespace loomglass {
namespace {

/// Numbers distinct values as they come, and then tells where each stands among them.
template <class Value>
class Ranking {
public:
    std::uint32_t add(const Value& value) {
        // Neighbours are often alike.
        if (values_.empty() || values_[last_] != value) {
            const auto [entry, added] = numbers_.try_emplace(value, values_.size());
            if (added) {
                values_.push_back(value);
            }
            last_ = entry->second;
        }
        return last_;
    }

    template <class Projection = std::identity>
    std::vector<std::uint64_t> ranks(Projection comparable = {}) const {
        std::vector<std::uint32_t> order(values_.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::sort(order, {}, [&](std::uint32_t i) { return comparable(values_[i]); });
        std::vector<std::uint64_t> ranks(order.size());
        for (std::size_t rank = 0; rank < order.size(); ++rank) {
            ranks[order[rank]] = rank;
        }
        return ranks;
    }

private:
    boost::unordered_flat_map<Value, std::uint32_t> numbers_;
    std::vector<Value> values_;
    std::uint32_t last_ = 0;
};

// A text's key is the rank of its stem above the value of its last digits.
constexpr int suffixBits = 38;
constexpr std::size_t suffixDigits = 11;

std::uint64_t takeSuffix(std::string_view& text) {
    const std::size_t digits =
        std::min(text.size() - (text.find_last_not_of("0123456789") + 1), suffixDigits);
    std::uint64_t value = 0;
    std::from_chars(text.end() - digits, text.end(), value);
    text.remove_suffix(digits);
    return digits == 0 ? 0 : value + 1;
}

} // namespace

SortKeys byNumber(std::function<std::uint64_t(const Snapshot&, const Thread&)> numberOf) {
    return [numberOf = std::move(numberOf)](const Snapshot& snapshot, auto threads) {
        std::vector<std::uint64_t> keys(threads.size());
        std::ranges::transform(threads, keys.begin(), [&](ThreadIndex index) {
            return numberOf(snapshot, snapshot.threads[index]);
        });
        return keys;
    };
}

SortKeys byText(std::function<std::string_view(const Snapshot&, const Thread&)> textOf) {
    return [textOf = std::move(textOf)](const Snapshot& snapshot, auto threads) {
        Ranking<std::string_view> stems;
        auto keys = byNumber([&](const Snapshot&, const Thread& thread) {
            std::string_view text = textOf(snapshot, thread);
            const std::uint64_t suffix = takeSuffix(text);
            return std::uint64_t{stems.add(text)} << suffixBits | suffix;
        })(snapshot, threads);
        const auto ranks = stems.ranks();
        for (std::uint64_t& key : keys) {
            key = ranks[key >> suffixBits] << suffixBits | key % (std::uint64_t{1} << suffixBits);
        }
        return keys;
    };
}

SortKeys byTitleFrame() {
    return [](const Snapshot& snapshot, auto threads) {
        Ranking<const Frame*> titles;
        std::vector<std::optional<std::uint32_t>> titleOfStack(snapshot.symbols.stackCount());
        auto keys = byNumber([&](const Snapshot&, const Thread& thread) {
            auto& title = titleOfStack[thread.stack];
            return title ? *title
                         : title.emplace(titles.add(snapshot.symbols.titleFrame(thread.stack)));
        })(snapshot, threads);
        const auto ranks = titles.ranks([](const Frame* title) {
            const Frame frame = title ? *title : Frame{};
            return std::tuple(frame.className.substr(frame.className.rfind('.') + 1), frame.method,
                              frame.line, frame.className);
        });
        std::ranges::transform(keys, keys.begin(), [&](std::uint64_t key) { return ranks[key]; });
        return keys;
    };
}

std::vector<ThreadIndex> sortThreads(const Snapshot& snapshot, std::span<const ThreadIndex> threads,
                                     const SortKeys& keysOf, bool descending) {
    struct Entry {
        std::uint64_t key;
        ThreadId id;
        ThreadIndex index;
    };
    const std::vector<std::uint64_t> keys = keysOf(snapshot, threads);
    std::vector<Entry> entries;
    entries.reserve(threads.size());
    for (std::size_t i = 0; i < threads.size(); ++i) {
        entries.push_back(
            {descending ? ~keys[i] : keys[i], snapshot.threads[threads[i]].id, threads[i]});
    }
    boost::sort::pdqsort_branchless(entries.begin(), entries.end(),
                                    [](const Entry& a, const Entry& b) {
                                        return a.key != b.key ? a.key < b.key : a.id < b.id;
                                    });
    std::vector<ThreadIndex> sorted(entries.size());
    std::ranges::transform(entries, sorted.begin(), &Entry::index);
    return sorted;
}

} // namespace loomglass
