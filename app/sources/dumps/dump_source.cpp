#include "app/sources/dumps/dump_source.h"

#include "app/sources/dumps/dump_snapshot.h"
#include "app/sources/dumps/lookalike.h"
#include "app/sources/dumps/scanner.h"
#include "app/sources/dumps/text_input.h"
#include "app/sources/dumps/timeline.h"
#include "models/store/figures.h"

#include <fmt/core.h>

#include <filesystem>

namespace loomglass::dumps {
namespace {

class DumpLoader {
public:
    DumpLoader(std::size_t inputs, const Work& work) : inputs_(inputs), work_(work) {}

    void read(const std::string& name, const std::function<TextInput()>& open) {
        const std::size_t first = dumps_.size();
        try {
            TextInput input = open();
            scan(input, name);
        } catch (const Cancelled&) {
            throw;
        } catch (const std::exception& failure) {
            throw std::runtime_error(fmt::format("Cannot open {}. {}", name, failure.what()));
        }
        for (Dump& dump : std::span(dumps_).subspan(first)) {
            dump.fileName = std::filesystem::path(name).filename();
            if (dump.cut) {
                opened_.warnings.push_back(fmt::format(
                    "A dump in {} is cut short or damaged after {}. The rest is missing.", name,
                    formatCount(std::ssize(dump.threads), "thread")));
            }
        }
        ++done_;
    }

    OpenedDumps finish() {
        if (dumps_.empty()) {
            throw std::invalid_argument("No file was named.");
        }
        for (Dump& dump : arrange(std::move(dumps_), opened_.warnings)) {
            work_.advance(readingShare);
            opened_.history.add(
                snapshotOf(std::exchange(dump, {}), store_, opened_.history.latest().get()));
        }
        work_.advance(1);
        return std::move(opened_);
    }

private:
    static constexpr double readingShare = 0.95;

    void scan(TextInput& input, const std::string& name) {
        constexpr std::size_t sampleBytes = 4096;
        const std::size_t before = dumps_.size();
        std::string start;
        std::int64_t stored = 0;
        while (input.nextFile()) {
            Scanner scanner(memory_, dumps_);
            std::string_view text = input.read();
            start = text.substr(0, sampleBytes);
            for (; !text.empty() && binaryKindOf(start).empty(); text = input.read()) {
                work_.advance(readingShare * (static_cast<double>(done_) + input.shareRead()) /
                              static_cast<double>(inputs_));
                // Plain text comes in one piece, and counts as read only after that.
                const std::int64_t now = std::max(input.storedBytesRead(), std::ssize(text));
                memory_.earn(std::max<std::int64_t>(now - stored, 0));
                stored = std::max(stored, now);
                scanner.take(text);
            }
            scanner.finish();
            if (!input.isArchive()) {
                break;
            }
        }
        const bool found = dumps_.size() > before;
        if (!input.failure().empty() && found) {
            opened_.warnings.push_back(
                fmt::format("{} cannot be read to its end: {}.", name, input.failure()));
        } else if (!input.failure().empty()) {
            throw std::runtime_error(fmt::format("It cannot be read: {}.", input.failure()));
        } else if (!found) {
            throw std::runtime_error(
                fmt::format("It holds no thread dump, and looks like {}.",
                            input.isArchive() ? "an archive of other files" : lookalikeOf(start)));
        }
    }

    std::size_t inputs_;
    std::size_t done_ = 0;
    const Work& work_;
    Store store_;
    DumpMemory memory_{store_};
    std::vector<Dump> dumps_;
    OpenedDumps opened_;
};

} // namespace

OpenedDumps readDumpFiles(const std::vector<std::string>& paths, const Work& work) {
    DumpLoader loader(paths.size(), work);
    for (const std::string& path : paths) {
        loader.read(path == "-" ? "standard input" : path, [&] { return TextInput::ofFile(path); });
    }
    return loader.finish();
}

OpenedDumps readDumpText(std::string_view text, const Work& work) {
    DumpLoader loader(1, work);
    loader.read("pasted text", [&] { return TextInput::ofText(text); });
    return loader.finish();
}

} // namespace loomglass::dumps
