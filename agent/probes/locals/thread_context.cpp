#include "agent/probes/locals/thread_context.h"

#include <algorithm>

namespace loomglass::agent {
namespace {

constexpr std::size_t mostBindings = 1000;

using ThreadBindings = std::vector<CollectionView::Entry>;

jobject taskOfThread(FieldReader& fields, jthread thread) {
    if (!fields.classOf(thread).extends("java.lang.VirtualThread")) {
        return fields.reference(fields.reference(thread, "holder"), "task");
    }
    // The thread's own field hides that of Thread. Its target wraps the task.
    const auto& all = fields.classOf(thread).fields;
    const auto own = std::ranges::find(all, "cont", &FieldFacts::name);
    return fields.reference(fields.reference(fields.read(thread, *own).l, "target"), "val$task");
}

ThreadBindings scopedValuesOfThread(FieldReader& fields, jthread thread) {
    ThreadBindings bindings;
    jobject snapshot = fields.reference(thread, "scopedValueBindings");
    // Before the first binding, the field holds a marker.
    for (;
         snapshot != nullptr && fields.classOf(snapshot).name() == "java.lang.ScopedValue$Snapshot";
         snapshot = fields.reference(snapshot, "prev")) {
        for (jobject binding = fields.reference(snapshot, "bindings");
             binding != nullptr && bindings.size() <= mostBindings;
             binding = fields.reference(binding, "prev")) {
            jobject key = fields.reference(binding, "key");
            const auto rebinds = [&](const CollectionView::Entry& inner) {
                return fields.jni->IsSameObject(inner.key, key) == JNI_TRUE;
            };
            if (std::ranges::none_of(bindings, rebinds)) {
                bindings.push_back({key, fields.reference(binding, "value")});
            }
        }
    }
    return bindings;
}

ThreadBindings threadLocalsOfThread(FieldReader& fields, jthread thread, std::string_view map) {
    ThreadBindings bindings;
    jobject table = fields.reference(fields.reference(thread, map), "table");
    for (jsize i = 0; i < fields.length(table) && bindings.size() <= mostBindings; ++i) {
        jobject entry = fields.element(table, 'L', i).l;
        if (jobject key = fields.reference(entry, "referent")) {
            bindings.push_back({key, fields.reference(entry, "value")});
        }
    }
    return bindings;
}

} // namespace

std::vector<WireValue> describeContext(FieldReader& fields, ValueWriter& writer, jthread thread) {
    const jvm::LocalFrame frame(fields.jni);
    std::vector<WireValue> values;
    if (jobject task = taskOfThread(fields, thread)) {
        values.push_back(writer.describe("task", task));
    }
    if (jobject blocker = fields.reference(thread, "parkBlocker")) {
        values.push_back(writer.describe("park blocker", blocker));
    }
    for (const ThreadBindings& bindings :
         {scopedValuesOfThread(fields, thread),
          threadLocalsOfThread(fields, thread, "threadLocals"),
          threadLocalsOfThread(fields, thread, "inheritableThreadLocals")}) {
        for (const auto& [key, value] : bindings) {
            values.push_back(writer.describe(writer.text('L', {.l = key}), value));
        }
        if (bindings.size() > mostBindings) {
            values.back() = ValueWriter::unavailable("…", "", "only the first 1,000 are shown");
        }
    }
    return values;
}

} // namespace loomglass::agent
