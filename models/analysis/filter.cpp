#include "models/analysis/filter.h"

#include <fmt/format.h>

#include <charconv>
#include <ranges>
#include <stdexcept>

namespace loomglass {
namespace {

using Field = Filter::Field;

constexpr auto fieldPrefixes = std::to_array<std::pair<std::string_view, Field>>({
    {"state:", Field::State},
    {"kind:", Field::Kind},
    {"name:", Field::Name},
    {"frame:", Field::Frame},
    {"container:", Field::Container},
    {"id:", Field::Id},
});

char lowered(char c) {
    return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

bool containsLowered(std::string_view text, std::string_view lowerCase) {
    return !std::ranges::search(text, lowerCase, {}, lowered).empty();
}

std::uint32_t parseChoices(std::string_view list, std::span<const std::string_view> names,
                           std::string_view what) {
    std::uint32_t choices = 0;
    for (const auto part : std::views::split(list, ',')) {
        const std::string_view word(part.begin(), part.end());
        const auto name = std::ranges::find(names, word);
        if (name != names.end()) {
            choices |= 1U << (name - names.begin());
        } else if (!word.empty()) {
            throw std::invalid_argument(fmt::format("There is no {} \"{}\". Choose from: {}.", what,
                                                    word, fmt::join(names, ", ")));
        }
    }
    return choices;
}

/// Takes one term off the front of `rest`.
Filter::Term takeTerm(std::string_view& rest) {
    Filter::Term term;
    term.negated = rest.front() == '-' || rest.front() == '!';
    rest.remove_prefix(term.negated ? 1 : 0);
    for (const auto& [prefix, field] : fieldPrefixes) {
        if (std::ranges::equal(rest.substr(0, prefix.size()), prefix, {}, lowered)) {
            term.field = field;
            rest.remove_prefix(prefix.size());
            break;
        }
    }
    for (bool quoted = false; !rest.empty() && (quoted || rest.front() != ' ');
         rest.remove_prefix(1)) {
        if (rest.front() == '"') {
            quoted = !quoted;
        } else {
            term.text += lowered(rest.front());
        }
    }
    if (term.field == Field::State) {
        term.choices = parseChoices(term.text, stateNames, "state");
    } else if (term.field == Field::Kind) {
        term.choices = parseChoices(term.text, kindNames, "kind");
    }
    return term;
}

/// Judges each distinct frame, stack and container once, however many threads share it.
class TermMatcher {
public:
    TermMatcher(const Snapshot& snapshot, const Filter::Term& term)
        : snapshot_(snapshot),
          term_(term),
          frames_(snapshot.symbols.frameCount()),
          stacks_(snapshot.symbols.stackCount()),
          containers_(snapshot.containers.size()) {
        const char* end = term.text.data() + term.text.size();
        if (std::from_chars(term.text.data(), end, id_).ptr != end) {
            id_ = 0;
        }
    }

    bool fits(const Thread& thread) {
        switch (term_.field) {
        case Field::State:
            return (term_.choices >> static_cast<int>(thread.state) & 1U) != 0;
        case Field::Kind:
            return (term_.choices >> static_cast<int>(thread.kind) & 1U) != 0;
        case Field::Name:
            return textFits(thread.name);
        case Field::Frame:
            return stackFits(thread.stack);
        case Field::Container:
            return once(containers_[thread.container],
                        [&] { return textFits(snapshot_.containers[thread.container].name); });
        case Field::Id:
            return thread.id == id_;
        case Field::Any:
            break;
        }
        return thread.id == id_ || stackFits(thread.stack) || textFits(thread.name);
    }

private:
    template <class Judge>
    static bool once(std::optional<bool>& verdict, Judge judge) {
        return verdict ? *verdict : verdict.emplace(judge());
    }

    bool textFits(TextId text) const { return containsLowered(snapshot_.texts[text], term_.text); }

    bool stackFits(StackId stack) {
        const auto frameFits = [&](FrameId frame) {
            return once(frames_[frame], [&] {
                return containsLowered(toString(snapshot_.symbols.frame(frame)), term_.text);
            });
        };
        return once(stacks_[stack],
                    [&] { return std::ranges::any_of(snapshot_.symbols.stack(stack), frameFits); });
    }

    const Snapshot& snapshot_;
    const Filter::Term& term_;
    ThreadId id_ = 0;
    std::vector<std::optional<bool>> frames_;
    std::vector<std::optional<bool>> stacks_;
    std::vector<std::optional<bool>> containers_;
};

} // namespace

Filter::Filter(std::string_view expression) {
    while (!expression.empty()) {
        if (expression.front() == ' ') {
            expression.remove_prefix(1);
        } else if (Term term = takeTerm(expression); !term.text.empty()) {
            terms_.push_back(std::move(term));
        }
        if (terms_.size() > maxTerms) {
            throw std::invalid_argument(fmt::format("A filter has at most {} words.", maxTerms));
        }
    }
}

std::vector<ThreadIndex> Filter::select(const Snapshot& snapshot) const {
    std::vector<ThreadIndex> selected;
    selected.reserve(snapshot.threads.size());
    snapshot.forEachThread([&](ThreadIndex index, const Thread&) { selected.push_back(index); });
    for (const Term& term : terms_) {
        TermMatcher matcher(snapshot, term);
        std::erase_if(selected, [&](ThreadIndex index) {
            return matcher.fits(snapshot.threads[index]) == term.negated;
        });
    }
    return selected;
}

} // namespace loomglass
