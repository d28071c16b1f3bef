#include "app/cli/command.h"
#include "app/reports/heap_report.h"
#include "models/analysis/filter.h"
#include "models/analysis/heap_rollup.h"

namespace loomglass::cli {
namespace {

class TagsCommand : public Command {
public:
    Usage usage() override {
        return {
            "tags",
            "Tag sets of objects, and see how many are still alive",
            {pidParameter(pid_),
             {"ACTION",
              &action_,
              "path finds a way from a root to one object",
              "",
              false,
              {"list", "add", "remove", "path"}},
             {"NAME", &name_, "A set; list then gives its objects"},
             {"--class", &class_, "add: the instances of this class", "NAME"},
             {"--thread", &thread_, "add: all that this thread reaches", "THREAD"},
             {"--group", &group_, "add: all that the threads with this one's stack reach",
              "THREAD"},
             {"--filter", &filter_, "add: all that the threads that fit reach", "EXPR"},
             {"--object", &object_, "path: an object's number, in place of the set's first", "N"},
             {"--top", &top_, "list: only the first N objects; text has 30 unless told", "N"}}};
    }

    int run(Console& console) override {
        checkOptions();
        const SessionPtr session = console.attach(pid_);
        HeapPort& heap = *session->port<HeapPort>();
        const HeapReport report(console.out(), console.json(), 0);
        const Work work = console.work(action_ == "path" ? "Walking the heap" : "Reading tags");
        if (action_ == "add") {
            const TagSet set = add(console, *session);
            report.write(std::vector{set});
            console.note(describePause(set.pause));
        } else if (action_ == "path") {
            report.write(heap.findPath(object_ != 0 ? object_ : firstObject(heap, work), work));
        } else if (action_ == "list" && !name_.empty()) {
            report.write(objects(console, heap, work));
        } else {
            if (action_ == "remove") {
                heap.removeTagSet(name_, work);
            }
            const std::vector<TagSet> sets = heap.tagSets(work);
            report.write(sets);
            if (sets.empty()) {
                console.note("This JVM has no tag sets.");
            }
        }
        return 0;
    }

private:
    void checkOptions() const {
        const int sources = int{!class_.empty()} + int{!thread_.empty()} + int{!group_.empty()} +
                            int{!filter_.empty()};
        if (sources != (action_ == "add" ? 1 : 0)) {
            throw std::runtime_error(
                "add, and only add, takes one of --class, --thread, --group and --filter.");
        }
        if (name_.empty() && action_ != "list" && (action_ != "path" || object_ == 0)) {
            throw std::runtime_error(action_ + " needs the name of a set.");
        }
    }

    TagSet add(Console& console, const Session& session) const {
        HeapPort& heap = *session.port<HeapPort>();
        if (!class_.empty()) {
            return heap.tagInstances(name_, {.className = class_}, console.work("Tagging"));
        }
        const Filter filter(filter_);
        const SnapshotPtr snapshot = console.look(session);
        const Thread* named = filter_.empty() ? &findThread(*snapshot, thread_ + group_) : nullptr;
        std::vector<ThreadId> ids;
        for (const ThreadIndex index : filter.select(*snapshot)) {
            const Thread& thread = snapshot->threads[index];
            if (named == nullptr || named->id == thread.id ||
                (!group_.empty() && groupKeyOf(thread) == groupKeyOf(*named))) {
                ids.push_back(thread.id);
            }
        }
        if (ids.empty()) {
            throw std::runtime_error("No thread fits that filter.");
        }
        return heap.tagThreads(name_, ids, console.work("Tagging"));
    }

    std::uint64_t firstObject(HeapPort& heap, const Work& work) const {
        const std::vector<TaggedObject> first = heap.objectsOf(name_, 0, 1, work);
        if (first.empty()) {
            throw std::runtime_error("No object of that set is alive.");
        }
        return first.front().number;
    }

    std::vector<TaggedObject> objects(Console& console, HeapPort& heap, const Work& work) const {
        constexpr std::size_t rowsOfText = 30;
        const std::size_t most = top_ != 0 ? top_ : console.json() ? SIZE_MAX : rowsOfText;
        std::vector<TaggedObject> all;
        while (all.size() <= most) {
            constexpr std::size_t pageLength = 50'000;
            const auto page = heap.objectsOf(name_, all.empty() ? 0 : all.back().number,
                                             std::min(most, pageLength), work);
            if (page.empty()) {
                return all;
            }
            all.insert(all.end(), page.begin(), page.end());
        }
        console.note("The set has more objects; --top shows them.");
        all.resize(most);
        return all;
    }

    std::int64_t pid_ = 0;
    std::string action_ = "list";
    std::string name_;
    std::string class_;
    std::string thread_;
    std::string group_;
    std::string filter_;
    std::int64_t object_ = 0;
    std::int64_t top_ = 0;
};

} // namespace

CommandPtr makeTagsCommand() {
    return std::make_unique<TagsCommand>();
}

} // namespace loomglass::cli
