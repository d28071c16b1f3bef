#include "app/cli/command.h"
#include "app/reports/heap_report.h"

namespace loomglass::cli {
namespace {

class HeapCommand : public Command {
public:
    Usage usage() override {
        return {
            "heap",
            "Count objects by class, or find who holds them; this pauses the JVM",
            {pidParameter(pid_),
             {"--class", &count_.className, "Only the classes of this binary name", "NAME"},
             {"--reachable", &count_.reachable, "Collect the garbage first"},
             {"--tagged", &tagged_, "Count only the objects of tag sets, with no pause"},
             {"--untagged", &untagged_, "Count only the objects that are in no tag set"},
             {"--loaders", &count_.nameLoaders,
              "Name the loaders of classes with the same name, in a longer pause"},
             {"--holders", &holders_, "Find the threads, frames and roots that hold the objects"},
             {"--threads", &threads_,
              "Find each thread's held objects, stack chunk bytes and ThreadLocal bytes"},
             {"--set", &set_, "With --holders or --threads: ask about this tag set", "NAME"},
             {"--top", &top_, "Print N rows of each table; text has 30 unless told", "N"}}};
    }

    int run(Console& console) override {
        checkOptions();
        const SessionPtr session = console.attach(pid_);
        HeapPort& heap = *session->port<HeapPort>();
        constexpr std::size_t rowsOfText = 30;
        const HeapReport report(console.out(), console.json(),
                                top_ != 0 || console.json() ? top_ : rowsOfText);
        if (!holders_ && !threads_) {
            count_.scope = tagged_     ? HeapScope::Tagged
                           : untagged_ ? HeapScope::Untagged
                                       : HeapScope::All;
            report.write(heap.count(count_, console.work("Counting objects")));
            return 0;
        }
        const Work work = console.work("Walking the heap");
        if (holders_ && count_.className.empty() && set_.empty() && heap.tagSets(work).empty()) {
            throw std::runtime_error("--holders needs --class NAME, or a tag set: see `tags`.");
        }
        report.write(heap.findHolders({.className = count_.className, .set = set_}, work), holders_,
                     threads_);
        return 0;
    }

private:
    void checkOptions() const {
        const bool walks = holders_ || threads_;
        if (tagged_ && untagged_) {
            throw std::runtime_error("Give --tagged or --untagged, not both.");
        }
        if (!set_.empty() && (!walks || !count_.className.empty())) {
            throw std::runtime_error(
                "--set goes with --holders or --threads, in place of --class.");
        }
        if (walks && (untagged_ || (tagged_ && !count_.className.empty()))) {
            throw std::runtime_error("--holders and --threads ask about one class, one tag set or "
                                     "all tagged objects.");
        }
    }

    std::int64_t pid_ = 0;
    CountRequest count_;
    bool tagged_ = false;
    bool untagged_ = false;
    bool holders_ = false;
    bool threads_ = false;
    std::string set_;
    std::int64_t top_ = 0;
};

} // namespace

CommandPtr makeHeapCommand() {
    return std::make_unique<HeapCommand>();
}

} // namespace loomglass::cli
