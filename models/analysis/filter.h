#pragma once

#include "models/store/snapshot.h"

namespace loomglass {

/// Words that must all fit a thread, whatever their case.
///
///     state:lock,pinned  kind:virtual  name:http  frame:Pool.take  container:executor  id:42
///     checkout           a bare word fits the name, the id or any frame
///     -frame:Poller      negation; `!` does the same
///     name:"two words"
class Filter {
public:
    enum class Field : std::uint8_t { Any, State, Kind, Name, Frame, Container, Id };

    struct Term {
        Field field = Field::Any;
        bool negated = false;
        std::string text;
        /// For a state or a kind, a bit for each one that fits.
        std::uint32_t choices = 0;

        bool operator==(const Term&) const = default;
    };

    static constexpr std::size_t maxTerms = 100;

    /// Lets every thread through.
    Filter() = default;
    /// Throws `std::invalid_argument`, with a message for users, on an unknown state or kind, and
    /// past `maxTerms`.
    explicit Filter(std::string_view expression);

    bool empty() const { return terms_.empty(); }
    bool operator==(const Filter&) const = default;

    /// The threads that fit, in the snapshot's order.
    std::vector<ThreadIndex> select(const Snapshot& snapshot) const;

private:
    std::vector<Term> terms_;
};

} // namespace loomglass
