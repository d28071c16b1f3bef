#include "agent/hotspot/chunk_walker.h"
#include "agent/jvm/jni_heap.h"
#include "agent/probes/census/java_fields.h"
#include "tests/fuzz/own_jvm.h"
#include "tests/fuzz/target.h"

namespace loomglass::fuzz {
namespace {

struct FrozenStack {
    std::vector<hotspot::Address> words;
    std::size_t bottom = 0;
    /// What a walk gives while it is undamaged.
    std::vector<std::uint32_t> frames;
};

class ChunkBench {
public:
    ChunkBench() {
        const jvm::Unsafe unsafe(jvm_.jni);
        const jvm::JniHeap heap(jvm_.jni, unsafe);
        const agent::ChunkFields fields(jvm_.jni, unsafe);
        const jvm::Field continuation =
            agent::VirtualThreadFields::find(jvm_.jni, unsafe).value().continuation;
        const std::size_t wordsOffset = metadata_.instanceSize(
            metadata_.holderOf(hotspot::Metadata::methodOf(fields.someMethod)));
        for (std::int32_t i = 0; i < heap.length(jvm_.parkedThreads); ++i) {
            jobject chunk = heap.object(
                heap.object(heap.element(jvm_.parkedThreads, i), continuation), fields.tail);
            const std::int32_t first = heap.int32(chunk, fields.sp) - hotspot::wordsBelowSp;
            FrozenStack& stack = stacks.emplace_back();
            stack.words.resize(heap.int32(chunk, fields.size) - first);
            stack.bottom = heap.int32(chunk, fields.bottom) - first;
            heap.copy(chunk, wordsOffset + first * sizeof(hotspot::Address),
                      std::as_writable_bytes(std::span(stack.words)));
            stack.frames = walk(stack, 1000);
            require(stack.frames.size() > 3, "a parked thread has frames");
        }
    }

    std::vector<std::uint32_t> walk(const FrozenStack& stack, std::size_t maxDepth) {
        hotspot::WalkedStack walked(maxDepth);
        walker.walk({stack.words, stack.bottom}, walked);
        return {walked.frames().begin(), walked.frames().end()};
    }

private:
    static std::uint32_t frameIdOf(const jvm::Method& method, std::int32_t line) {
        return std::hash<std::string>()(method.className + method.name) + line;
    }

    const OwnJvm& jvm_ = OwnJvm::get();
    hotspot::VmStructs structs_{jvm_.vm};
    hotspot::Metadata metadata_{structs_, jvm_.jni};

public:
    hotspot::ChunkWalker walker{structs_, metadata_, frameIdOf};
    std::vector<FrozenStack> stacks;
};

void damageStack(FrozenStack& stack, const FrozenStack& donor, Choices& choices) {
    hotspot::Address& word = stack.words[choices.below(stack.words.size())];
    switch (choices.below(16)) {
    case 0:
        stack.bottom = choices.below(2) == 0 ? choices.below(256) : choices.wild(8);
        break;
    case 1:
        stack.words.resize(1 + choices.below(stack.words.size()));
        stack.words.shrink_to_fit();
        break;
    case 2:
    case 3:
        word = choices.wild(8);
        break;
    case 4:
    case 5:
    case 6:
        word += choices.below(128) - 64;
        break;
    case 7:
    case 8:
    case 9:
        // Far enough to land in other code or metadata, and near enough to be mapped.
        word += 8 * (choices.below(1U << 16) - (1U << 15));
        break;
    default:
        word = choices.oneOf(donor.words);
    }
}

} // namespace

void runChunks(std::string_view input) {
    static ChunkBench bench;
    Choices choices(input);
    const FrozenStack& whole = choices.oneOf(bench.stacks);
    const std::size_t maxDepth = choices.below(64);
    if (choices.below(16) == 0) {
        bench.walker.forgetAddresses();
    }
    FrozenStack stack = whole;
    for (int blow = 0; blow < 32 && !choices.empty(); ++blow) {
        damageStack(stack, choices.oneOf(bench.stacks), choices);
        try {
            require(bench.walk(stack, maxDepth).size() <= maxDepth + 1,
                    "a walk keeps to its depth");
        } catch (const hotspot::Unreadable&) {
            stack = whole;
        }
    }
    require(bench.walk(whole, 1000) == whole.frames, "damage leaves no trace in later walks");
}

} // namespace loomglass::fuzz
