#include "app/session/locals_ports.h"

#include "agent/protocol/locals_generated.h"
#include "models/ports/stops.h"

namespace loomglass {
namespace {

template <class Answer, class Command>
Answer askAboutLocals(AgentLink& link, const Command& command, const Work& work) {
    Answer answer;
    link.call(protocol::Message::pack(command), work, [&](const protocol::Message& reply) {
        reply.as<typename Answer::TableType>().UnPackTo(&answer);
    });
    return answer;
}

std::unique_ptr<wire::locals::PlaceT> toWirePlace(const FramePlace& place) {
    return std::make_unique<wire::locals::PlaceT>(
        wire::locals::PlaceT{{}, place.depth, place.stackSize, place.className, place.method});
}

std::vector<Variable>
toVariables(const std::vector<std::unique_ptr<wire::locals::ValueT>>& values) {
    std::vector<Variable> variables;
    variables.reserve(values.size());
    for (const auto& value : values) {
        variables.push_back({value->name, value->type, value->text, value->summary,
                             value->unavailable, value->object, value->expandable, value->as_fields,
                             value->slot});
    }
    return variables;
}

class LiveLocalsPort : public LocalsPort {
public:
    explicit LiveLocalsPort(AgentLink& link) : link_(link) {}

    StackLocals read(ThreadId thread, const std::optional<FramePlace>& place,
                     const Work& work) override {
        wire::locals::ReadT command;
        command.thread = thread;
        command.place = place ? toWirePlace(*place) : nullptr;
        const auto stack = askAboutLocals<wire::locals::StackT>(link_, command, work);
        StackLocals locals{{}, toVariables(stack.context), stack.note};
        for (const auto& frame : stack.frames) {
            locals.frames.push_back({frame->class_name, frame->method, frame->file, frame->line,
                                     frame->note, toVariables(frame->values)});
        }
        return locals;
    }

    VariablePage children(const Variable& parent, std::uint32_t first, const Work& work) override {
        const auto page = askAboutLocals<wire::locals::ValuesT>(
            link_, wire::locals::ExpandT{{}, parent.object, parent.asFields, first}, work);
        return {toVariables(page.values), page.next};
    }

    void readColumn(std::span<const ThreadId> threads, const FramePlace& place,
                    const std::vector<std::string>& path, const Work& work,
                    const std::function<void(ThreadId, ColumnCell)>& onCell) override {
        // Between two requests, the agent is free for others.
        constexpr std::size_t perRequest = 256;
        wire::locals::ColumnT command;
        command.place = toWirePlace(place);
        command.path = path;
        for (std::size_t done = 0; done < threads.size();) {
            const auto part = threads.subspan(done, std::min(perRequest, threads.size() - done));
            command.threads.assign(part.begin(), part.end());
            const auto cells = askAboutLocals<wire::locals::ValuesT>(link_, command, work);
            for (std::size_t i = 0; i < part.size(); ++i) {
                const wire::locals::ValueT& cell = *cells.values.at(i);
                onCell(part[i], cell.unavailable.empty() ? ColumnCell{cell.text}
                                                         : ColumnCell{cell.unavailable, false});
            }
            done += part.size();
            work.advance(static_cast<double>(done) / static_cast<double>(threads.size()));
        }
    }

private:
    AgentLink& link_;
};

class LiveStopsPort : public StopsPort {
public:
    explicit LiveStopsPort(AgentLink& link) : link_(link) {}

    Stops state(const Work& work) override { return ask(wire::locals::ListStopsT{}, work); }
    Stops suspend(ThreadId thread, const Work& work) override {
        return ask(wire::locals::SuspendT{.thread = thread}, work);
    }
    Stops resume(ThreadId thread, const Work& work) override {
        return ask(wire::locals::ResumeT{.thread = thread}, work);
    }
    Stops stepOut(ThreadId thread, const FramePlace& place, const Work& work) override {
        return ask(about<wire::locals::StepOutT>(thread, place), work);
    }
    Stops addBreakpoint(const Breakpoint& wanted, const Work& work) override {
        return ask(
            wire::locals::BreakpointT{
                {}, wanted.className, wanted.method, wanted.file, wanted.line, wanted.thread},
            work);
    }
    Stops removeBreakpoint(std::uint64_t id, const Work& work) override {
        return ask(wire::locals::RemoveBreakpointT{.id = id}, work);
    }
    Stops assign(ThreadId thread, const FramePlace& place, int slot, const std::string& literal,
                 ObjectHandle object, const Work& work) override {
        auto command = about<wire::locals::AssignT>(thread, place);
        command.slot = slot;
        command.text = literal;
        command.object = object;
        return ask(command, work);
    }

private:
    template <class Command>
    static Command about(ThreadId thread, const FramePlace& place) {
        Command command;
        command.thread = thread;
        command.place = toWirePlace(place);
        return command;
    }

    template <class Command>
    Stops ask(const Command& command, const Work& work) {
        const auto answer = askAboutLocals<wire::locals::StopsT>(link_, command, work);
        Stops stops{answer.refusal};
        for (const auto& hold : answer.holds) {
            stops.held.push_back({hold->thread, hold->reason, hold->stepping, hold->serial});
        }
        for (const auto& each : answer.breakpoints) {
            stops.breakpoints.push_back({each->class_name, each->method, each->file, each->line,
                                         each->thread, each->id, each->sites, each->passed});
        }
        return stops;
    }

    AgentLink& link_;
};

} // namespace

std::unique_ptr<Port> makeLocalsPort(const LiveContext& context) {
    return std::make_unique<LiveLocalsPort>(context.link);
}

std::unique_ptr<Port> makeStopsPort(const LiveContext& context) {
    return std::make_unique<LiveStopsPort>(context.link);
}

} // namespace loomglass
