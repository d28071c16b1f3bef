#include "app/session/heap_port.h"

#include "app/sources/stream/heap_decoder.h"
#include "models/ports/heap.h"

namespace loomglass {
namespace {

std::unique_ptr<wire::HeapSubjectT> wireSubject(const HeapSubject& subject) {
    return std::make_unique<wire::HeapSubjectT>(wire::HeapSubjectT{
        .class_name = subject.className, .class_id = subject.classId, .set = subject.set});
}

class LiveHeapPort : public HeapPort {
public:
    explicit LiveHeapPort(const LiveContext& context)
        : link_(context.link), session_(context.session) {}

    HeapCount count(const CountRequest& request, const Work& work) override {
        return decode(ask(wire::CountHeapT{.scope = static_cast<wire::HeapScope>(request.scope),
                                           .reachable = request.reachable,
                                           .class_name = request.className,
                                           .name_loaders = request.nameLoaders},
                          work)[0]
                          .as<wire::HeapCount>());
    }

    HoldersResult findHolders(const HeapSubject& subject, const Work& work) override {
        wire::FindHoldersT command;
        command.subject = wireSubject(subject);
        const auto replies = ask(command, work, 2);
        const SnapshotPtr latest = session_.latest();
        return {latest ? latest : session_.port<CensusPort>()->refresh(work),
                decode(replies[0].as<wire::Holders>()),
                decode(replies[1].as<wire::ThreadMemory>())};
    }

    RootPath findPath(std::uint64_t number, const Work& work) override {
        return decode(ask(wire::FindRootPathT{.number = number}, work)[0].as<wire::RootPath>());
    }

    TagSet tagInstances(const std::string& name, const HeapSubject& type,
                        const Work& work) override {
        wire::AddTagSetT command;
        command.instances = wireSubject(type);
        return addSet(name, command, work);
    }

    TagSet tagThreads(const std::string& name, const std::vector<ThreadId>& threads,
                      const Work& work) override {
        wire::AddTagSetT command;
        command.threads = threads;
        return addSet(name, command, work);
    }

    TagSet tagObject(const std::string& name, ObjectHandle object, bool deep,
                     const Work& work) override {
        wire::AddTagSetT command;
        command.object = object;
        command.deep = deep;
        return addSet(name, command, work);
    }

    std::vector<TagSet> tagSets(const Work& work) override {
        return decode(ask(wire::ListTagSetsT{}, work)[0].as<wire::TagSets>());
    }

    void removeTagSet(const std::string& name, const Work& work) override {
        ask(wire::RemoveTagSetT{.name = name}, work, 0);
    }

    std::vector<TaggedObject> objectsOf(const std::string& set, std::uint64_t after,
                                        std::uint32_t limit, const Work& work) override {
        wire::TaggedObjectsT page;
        ask(wire::ListTaggedT{.set = set, .after = after, .limit = limit}, work)[0]
            .as<wire::TaggedObjects>()
            .UnPackTo(&page);
        std::vector<TaggedObject> objects;
        objects.reserve(page.objects.size());
        for (const auto& object : page.objects) {
            objects.push_back({object->number, object->class_name, object->bytes});
        }
        return objects;
    }

    ObjectHandle handleOf(std::uint64_t number, const Work& work) override {
        return ask(wire::OpenTaggedT{.number = number}, work)[0].as<wire::TaggedHandle>().handle();
    }

private:
    template <class Command>
    std::vector<protocol::Message> ask(const Command& command, const Work& work,
                                       std::size_t replyCount = 1) {
        std::vector<protocol::Message> replies;
        link_.call(protocol::Message::pack(command), work,
                   [&](const protocol::Message& reply) { replies.push_back(reply); });
        if (replies.size() != replyCount) {
            throw protocol::Malformed("The agent's answer about the heap is not whole.");
        }
        return replies;
    }

    TagSet addSet(const std::string& name, wire::AddTagSetT& command, const Work& work) {
        command.name = name;
        return decode(ask(command, work)[0].as<wire::TagSet>());
    }

    AgentLink& link_;
    const Session& session_;
};

} // namespace

std::unique_ptr<Port> makeHeapPort(const LiveContext& context) {
    return std::make_unique<LiveHeapPort>(context);
}

} // namespace loomglass
