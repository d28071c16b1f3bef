#include "agent/probes/locals/locals_probe.h"

#include "agent/probes/census/census.h"
#include "agent/probes/locals/java_text.h"
#include "agent/probes/locals/stack_opener.h"
#include "agent/probes/locals/thread_context.h"

namespace loomglass::agent {
namespace {

std::unique_ptr<wire::locals::FrameT> describeFrame(OpenStack& stack, std::size_t depth,
                                                    ValueWriter& writer) {
    const OpenFrame& frame = stack.frames[depth];
    const jvm::Method& method = frame.facts->method();
    auto described = std::make_unique<wire::locals::FrameT>();
    described->class_name = method.className;
    described->method = method.name;
    described->file = method.file;
    described->line = method.lineAt(frame.bci);
    described->note = frame.facts->noteAt(frame.bci);
    for (const Local& local : frame.locals()) {
        const SlotValue slot = stack.read(depth, local);
        described->values.push_back(
            slot.unavailable.empty()
                ? writer.describe(local.name, local.descriptor, slot.value)
                : ValueWriter::unavailable(local.name, local.descriptor, slot.unavailable));
        described->values.back()->slot = local.slot;
    }
    return described;
}

/// The text of a local, or of a field behind it. Throws the reason if there is none.
std::string textAtPath(OpenStack& stack, std::size_t depth, std::span<const std::string> path,
                       FieldReader& fields, ValueWriter& writer) {
    const auto& locals = stack.frames[depth].locals();
    const auto local = std::ranges::find(locals, path.front(), &Local::name);
    if (local == locals.end()) {
        throw std::runtime_error(path.front() + " is not in scope");
    }
    auto [value, unavailable] = stack.read(depth, *local);
    if (!unavailable.empty()) {
        throw std::runtime_error(std::string(unavailable));
    }
    char kind = local->kind();
    for (std::size_t i = 1; i < path.size(); ++i) {
        if (!isReference(kind) || value.l == nullptr) {
            throw std::runtime_error(path[i - 1] + " is " + writer.text(kind, value));
        }
        const ClassFacts& facts = fields.classOf(value.l);
        const auto field = std::ranges::find(facts.fields, path[i], &FieldFacts::label);
        if (field == facts.fields.end()) {
            throw std::runtime_error(facts.name() + " has no field " + path[i]);
        }
        value = fields.read(value.l, *field);
        kind = field->descriptor[0];
    }
    return writer.text(kind, value);
}

} // namespace

struct LocalsProbe::Readers {
    FieldReader fields;
    StackOpener stacks;
};

LocalsProbe::LocalsProbe(Context& context, CensusProbe& census, StopsProbe& stops)
    : context_(context), census_(census), stops_(stops) {
    namespace locals = wire::locals;
    Commands& commands = context.commands;
    commands.on<locals::Read>(std::bind_front(&LocalsProbe::read, this));
    commands.on<locals::Column>(std::bind_front(&LocalsProbe::readColumn, this));
    commands.on<locals::Assign>(std::bind_front(&LocalsProbe::assign, this));
    commands.on<locals::Expand>(
        [this](jvm::Jni jni, const Request& request, const locals::Expand& command) {
            ObjectTable& table = objects(jni, request.client()->id());
            request.reply(protocol::Message::pack(
                ValueWriter(readers(jni).fields, table)
                    .expand(table.find(command.object()), command.as_fields(), command.first())));
        });
    commands.on<locals::StepOut>(
        [this](jvm::Jni jni, const Request& request, const locals::StepOut& command) {
            auto stack = readers(jni).stacks.openStopped(command.thread());
            const jint depth = stack->frames[stack->locate(command.place())].jvmtiDepth;
            stack.reset();
            stops_.holds().stepOut(jni, stops_.findThread(jni, command.thread()), depth);
            stops_.report(jni, request);
        });
}

LocalsProbe::~LocalsProbe() = default;

LocalsProbe::Readers& LocalsProbe::readers(jvm::Jni jni) {
    if (!readers_) {
        context_.jvmti.add({.can_tag_objects = 1,
                            .can_get_bytecodes = 1,
                            .can_get_source_file_name = 1,
                            .can_get_line_numbers = 1,
                            .can_access_local_variables = context_.options.full ? 1U : 0U});
        // NOLINTNEXTLINE(modernize-make-unique): its members cannot be moved into place.
        readers_ = std::unique_ptr<Readers>(new Readers{
            {jni, context_.jvmti}, {context_, census_.census(jni), stops_, context_.jvmti}});
    }
    return *readers_;
}

ObjectTable& LocalsProbe::objects(jvm::Jni jni, ClientId client) {
    return objects_.try_emplace(client, jni, context_.jvmti).first->second;
}

void LocalsProbe::read(jvm::Jni jni, const Request& request, const wire::locals::Read& command) {
    auto& [fields, stacks] = readers(jni);
    ValueWriter writer(fields, objects(jni, request.client()->id()));
    jthread thread = stops_.findThread(jni, command.thread());
    const auto stack = stacks.open(thread);
    const std::size_t first = command.place() != nullptr ? stack->locate(command.place()) : 0;
    const std::size_t end = command.place() != nullptr ? first + 1 : stack->frames.size();
    wire::locals::StackT answer;
    for (std::size_t depth = first; depth < end && !request.cancelled(); ++depth) {
        answer.frames.push_back(describeFrame(*stack, depth, writer));
    }
    answer.context = describeContext(fields, writer, thread);
    answer.note = stack->note;
    request.reply(protocol::Message::pack(answer));
}

/// Calls `visit(OpenStack&)` or `fail(reason)` for each thread in turn.
template <class Visit, class Fail>
void LocalsProbe::forEachStack(jvm::Jni jni, std::span<const std::int64_t> ids, Visit visit,
                               Fail fail) {
    StackOpener& stacks = readers(jni).stacks;
    for (std::size_t first = 0; first < ids.size(); first += UnmountedReader::batchSize) {
        const jvm::LocalFrame frame(jni);
        const auto batch =
            ids.subspan(first, std::min(ids.size() - first, UnmountedReader::batchSize));
        std::vector<jthread> threads;
        for (const std::int64_t id : batch) {
            threads.push_back(census_.census(jni).findThread(id));
        }
        const auto unmounted = stacks.openUnmounted(threads);
        for (std::size_t i = 0; i < batch.size(); ++i) {
            try {
                unmounted[i] ? visit(*unmounted[i])
                             : visit(*stacks.open(stops_.findThread(jni, batch[i])));
            } catch (const std::runtime_error& error) {
                fail(error.what());
            }
        }
    }
}

void LocalsProbe::readColumn(jvm::Jni jni, const Request& request,
                             const wire::locals::Column& command) {
    constexpr std::size_t mostThreads = 1024;
    wire::locals::ColumnT column;
    command.UnPackTo(&column);
    if (column.path.empty() || column.threads.size() > mostThreads) {
        throw std::runtime_error(
            "A column needs a local's name, and at most 1,024 threads a time.");
    }
    FieldReader& fields = readers(jni).fields;
    ValueWriter writer(fields, objects(jni, request.client()->id()));
    wire::locals::ValuesT answer;
    const auto add = [&](std::string text, std::string unavailable) {
        auto& value = *answer.values.emplace_back(std::make_unique<wire::locals::ValueT>());
        value.text = std::move(text);
        value.unavailable = std::move(unavailable);
    };
    forEachStack(
        jni, column.threads,
        [&](OpenStack& stack) {
            add(textAtPath(stack, stack.locate(command.place()), column.path, fields, writer), "");
        },
        [&](const char* reason) { add("", reason); });
    request.reply(protocol::Message::pack(answer));
}

void LocalsProbe::assign(jvm::Jni jni, const Request& request,
                         const wire::locals::Assign& command) {
    const auto stack = readers(jni).stacks.openStopped(command.thread());
    stack->assign(
        stack->locate(command.place()), command.slot(), flatbuffers::GetStringView(command.text()),
        command.object() == 0 ? nullptr
                              : objects(jni, request.client()->id()).find(command.object()));
    stops_.report(jni, request);
}

void LocalsProbe::clientLeft(jvm::Jni /*jni*/, ClientId client) {
    if (objects_.erase(client) != 0 && readers_) {
        readers_->fields.forgetClasses();
        readers_->stacks.forgetMethods();
    }
}

} // namespace loomglass::agent
