// An input is a recording whose blocks are not compressed. Packing it here, with right checksums,
// lets the damage reach what they guard.

#include "agent/protocol/recording_format.h"
#include "app/session/file_session.h"
#include "tests/fuzz/examination.h"
#include "tests/fuzz/target.h"
#include "tests/support/made_up_stream.h"
#include "tests/support/process.h"

#include <zstd.h>

namespace loomglass::fuzz {
namespace {

/// `convert(header, bytes)` gives each block's new bytes.
template <class Convert>
std::string withBlocks(std::string_view file, Convert convert) {
    Choices rest(file);
    std::string converted(rest.bytes(sizeof(protocol::FileHeader)));
    while (!rest.empty()) {
        auto header = rest.raw<protocol::BlockHeader>();
        const std::string bytes = convert(header, rest.bytes(header.packedSize));
        header.packedSize = bytes.size();
        header.checksum = header.rightChecksum();
        converted.append(reinterpret_cast<const char*>(&header), sizeof header).append(bytes);
    }
    return converted;
}

std::string packedBlock(const protocol::BlockHeader& /*header*/, std::string_view plain) {
    std::string frame(ZSTD_compressBound(plain.size()), '\0');
    frame.resize(ZSTD_compress(frame.data(), frame.size(), plain.data(), plain.size(), 1));
    return frame;
}

std::string plainBlock(const protocol::BlockHeader& header, std::string_view frame) {
    std::string plain(header.size, '\0');
    ZSTD_decompress(plain.data(), plain.size(), frame.data(), frame.size());
    return plain;
}

} // namespace

std::vector<std::string> recordingSeeds() {
    std::vector<std::string> seeds;
    for (const int censuses : {2, 150}) {
        const test::ScratchDirectory scratch;
        test::MadeUpStream(20, 5).record(scratch / "seed.lgr", censuses);
        seeds.push_back(withBlocks(test::contentOf(scratch / "seed.lgr"), plainBlock));
    }
    return seeds;
}

void runRecording(std::string_view input) {
    static const test::ScratchDirectory scratch;
    SessionPtr session;
    try {
        session = openFileSession({scratch.write("in.lgr", withBlocks(input, packedBlock))}, {});
    } catch (const std::runtime_error&) {
        return;
    }
    const std::vector<Moment> moments = session->moments();
    History history;
    for (const std::size_t position : {moments.size() / 2, moments.size() - 1}) {
        const SnapshotPtr past = session->at(moments.at(position).time, {});
        require(past->stateCounts == moments[position].states, "a moment is as the strip has it");
        history.add(past);
    }
    examine(history);
}

} // namespace loomglass::fuzz
