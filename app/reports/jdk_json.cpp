#include "app/reports/export_formats.h"
#include "app/reports/json_writer.h"
#include "app/reports/rendered_frames.h"

#include <boost/unordered/unordered_flat_map.hpp>
#include <fmt/core.h>

namespace loomglass {
namespace {

/// Empty if it is not known.
std::string_view javaStateName(Activity activity) {
    switch (activity) {
    case Activity::Unknown:
        return {};
    case Activity::Blocked:
        return "BLOCKED";
    case Activity::Parked:
    case Activity::Waiting:
        return "WAITING";
    case Activity::ParkedTimed:
    case Activity::WaitingTimed:
    case Activity::Sleeping:
        return "TIMED_WAITING";
    default:
        return "RUNNABLE";
    }
}

/// Writes the form of JDK 25, with JDK 26's owner of a park blocker.
class JdkJsonWriter {
public:
    JdkJsonWriter(std::ostream& out, const ExportRequest& request, const Work& work)
        : json_(out),
          snapshot_(*request.snapshot),
          work_(work),
          frames_(snapshot_.symbols, JsonWriter::quote),
          members_(snapshot_.containers.size()) {
        for (const ThreadIndex index : request.choice.select(snapshot_)) {
            const ContainerId container = snapshot_.threads[index].container;
            members_[container < members_.size() ? container : 0].push_back(index);
        }
        std::vector<bool> noted(snapshot_.resources.size());
        snapshot_.forEachThread([&](ThreadIndex, const Thread& thread) {
            const Resource& resource = snapshot_.resources[thread.waitsOn];
            if (resource.kind == ResourceKind::Monitor && !noted[thread.waitsOn]) {
                noted[thread.waitsOn] = true;
                monitorsOwned_[resource.owner].push_back(thread.waitsOn);
            }
        });
    }

    void write() {
        json_.object([&] {
            json_.object("threadDump", [&] {
                json_.field("processId", std::to_string(snapshot_.target.pid));
                writeTime();
                json_.field("runtimeVersion", snapshot_.target.javaVersion);
                json_.array("threadContainers", [&] {
                    for (const ContainerId id : parentsFirst()) {
                        json_.object([&] { writeContainer(id); });
                    }
                });
            });
        });
    }

private:
    /// The root, and the containers that have threads or lie above one that has.
    std::vector<ContainerId> parentsFirst() const {
        std::vector<ContainerId> order{0};
        std::vector<bool> listed(members_.size());
        listed[0] = true;
        for (ContainerId id = 1; id < members_.size(); ++id) {
            const std::ptrdiff_t start = std::ssize(order);
            for (ContainerId at = id; !members_[id].empty() && !listed.at(at);
                 at = snapshot_.containers[at].parent) {
                listed[at] = true;
                order.push_back(at);
            }
            std::reverse(order.begin() + start, order.end());
        }
        return order;
    }

    std::string_view containerName(ContainerId id) const {
        return id == 0 ? "<root>" : snapshot_.texts[snapshot_.containers[id].name];
    }

    /// Readers tell objects apart by hash. No real one has the top bit that marks a stand-in.
    std::string identity(ResourceId id) const {
        const Resource& resource = snapshot_.resources[id];
        return fmt::format("{}@{:x}", snapshot_.texts[resource.type],
                           resource.hash != 0 ? resource.hash : id | 0x8000'0000U);
    }

    void writeTime() {
        if (snapshot_.time != WallTime{}) {
            json_.field("time", time_);
        }
    }

    void writeContainer(ContainerId id) {
        const Container& container = snapshot_.containers[id];
        json_.field("container", containerName(id));
        json_.key("parent");
        id == 0 ? json_.value(nullptr) : json_.value(containerName(container.parent));
        json_.key("owner");
        container.owner == 0 ? json_.value(nullptr) : json_.value(std::to_string(container.owner));
        json_.array("threads", [&] {
            for (const ThreadIndex index : members_[id]) {
                if (++written_ % 1024 == 0) {
                    work_.advance(static_cast<double>(written_) /
                                  static_cast<double>(snapshot_.threads.size()));
                }
                json_.object([&] { writeThread(snapshot_.threads[index]); });
            }
        });
        json_.field("threadCount", std::to_string(members_[id].size() +
                                                  (id == 0 ? snapshot_.census.unlisted : 0)));
    }

    void writeThread(const Thread& thread) {
        json_.field("tid", std::to_string(thread.id));
        writeTime();
        if (thread.kind == ThreadKind::Virtual) {
            json_.field("virtual", true);
        }
        json_.field("name", snapshot_.nameOf(thread));
        const Carrier* carrier = snapshot_.carrierOf(thread);
        const std::string_view state = javaStateName(thread.activity);
        // RUNNABLE without a carrier would say that the thread is queued for one.
        const bool misleads = state == "RUNNABLE" && carrier != nullptr && carrier->id == 0;
        if (!state.empty() && !misleads && !thread.stackUnread) {
            json_.field("state", state);
        }
        writeWait(thread);
        json_.array("stack", [&] {
            for (const FrameId frame : snapshot_.symbols.stack(thread.stack)) {
                json_.literal(frames_[frame]);
            }
        });
        writeMonitors(thread);
        if (carrier != nullptr && carrier->id != 0) {
            json_.field("carrier", std::to_string(carrier->id));
        }
    }

    void writeWait(const Thread& thread) {
        const Resource& resource = snapshot_.resources[thread.waitsOn];
        if (thread.waitsOn == 0 || resource.kind == ResourceKind::ClassInit ||
            resource.kind == ResourceKind::Socket) {
            return;
        }
        if (thread.activity == Activity::Blocked) {
            json_.field("blockedOn", identity(thread.waitsOn));
        } else if (thread.activity == Activity::Waiting ||
                   thread.activity == Activity::WaitingTimed) {
            json_.field("waitingOn", identity(thread.waitsOn));
        } else if (resource.kind != ResourceKind::Monitor) {
            json_.object("parkBlocker", [&] {
                json_.field("object", identity(thread.waitsOn));
                if (resource.owner != 0) {
                    json_.field("owner", std::to_string(resource.owner));
                }
            });
        }
    }

    void writeMonitors(const Thread& thread) {
        const auto owned = monitorsOwned_.find(thread.id);
        if (owned == monitorsOwned_.end()) {
            return;
        }
        json_.array("monitorsOwned", [&] {
            json_.object([&] {
                json_.field("depth", -1); // The JVM's own value for a frame that is not known.
                json_.array("locks", [&] {
                    for (const ResourceId monitor : owned->second) {
                        json_.value(identity(monitor));
                    }
                });
            });
        });
    }

    JsonWriter json_;
    const Snapshot& snapshot_;
    const Work& work_;
    const std::string time_ = isoTime(snapshot_.time);
    RenderedFrames frames_;
    std::vector<std::vector<ThreadIndex>> members_;
    boost::unordered_flat_map<ThreadId, std::vector<ResourceId>> monitorsOwned_;
    std::size_t written_ = 0;
};

} // namespace

void writeJdkJson(std::ostream& out, const ExportRequest& request, const Work& work) {
    JdkJsonWriter(out, request, work).write();
}

} // namespace loomglass
