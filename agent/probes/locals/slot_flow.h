#pragma once

#include "agent/hotspot/metadata.h"

namespace loomglass::agent {

/// Follows a method's local variable slots through its bytecode.
class SlotFlow {
public:
    /// What stands for the value that a slot had when the method was entered.
    static constexpr char asEntered = '^';

    SlotFlow(std::span<const std::uint8_t> code, std::span<const hotspot::Handler> handlers);

    /// Whether the method may still read what the slot holds before this instruction.
    bool isLive(std::int64_t bci, int slot) const;
    /// The kinds (I, J, F, D, L or `asEntered`) that may be the last to have been stored there,
    /// each once. Half of a long or double is `?`.
    std::string lastStores(std::int64_t bci, int slot) const;

private:
    struct Edge {
        std::uint32_t to = 0;
        /// It is taken before the instruction has had its effect.
        bool thrown = false;
    };
    struct Instruction {
        std::int64_t bci = 0;
        int slot = -1;
        bool loads = false;
        /// The kind, or 0.
        char stores = 0;
        std::vector<Edge> next;
        std::vector<Edge> previous;

        bool overwrites(int other) const;
    };

    static void decodeAccess(Instruction& instruction, std::span<const std::uint8_t> bytes);
    std::uint32_t indexAt(std::int64_t bci) const;
    void link(std::uint32_t from, std::int64_t bci, bool thrown);

    std::vector<Instruction> instructions_;
};

} // namespace loomglass::agent
