#include "agent/probes/locals/unmounted_reader.h"

#include "agent/probes/locals/java_text.h"

#include <bit>
#include <list>

namespace loomglass::agent {

class UnmountedReader::Walked : public OpenStack {
public:
    Walked(const UnmountedReader& reader, std::span<const jvmtiFrameInfo> trace, jobject walked)
        : OpenStack(reader.methods_, trace), reader_(reader), jni_(reader.jni_) {
        const jlong count = jni_.checked(jni_->CallLongMethod(walked, reader.count_), "count");
        bool agree = std::ssize(trace) == deepest ? count >= std::ssize(frames)
                                                  : count == std::ssize(frames);
        for (jlong depth = 0; agree && depth < std::ssize(frames); ++depth) {
            jobject frame = live_.emplace_back(
                jni_.checked(jni_->CallObjectMethod(walked, reader.get_, depth), "a frame"));
            agree = frames[depth].facts->method().native ||
                    jni_->GetIntField(frame, reader.bci_) == frames[depth].bci;
        }
        if (!agree) {
            throw std::runtime_error("The JVM's two accounts of this thread's stack disagree.");
        }
    }

    SlotValue read(std::size_t depth, const Local& local) override {
        constexpr std::string_view dropped = "optimised away";
        constexpr jint compiledMode = 2;
        const char kind = local.kind();
        auto* slots =
            static_cast<jobjectArray>(jni_->GetObjectField(live_[depth], reader_.locals_));
        jobject content =
            jni_.checked(jni_->GetObjectArrayElement(slots, local.slot + (isWide(kind) ? 1 : 0)),
                         "reading a slot");
        const bool holdsBits =
            content != nullptr &&
            jni_->IsInstanceOf(content, reader_.primitive_.asClass()) == JNI_TRUE;
        if (holdsBits == isReference(kind)) {
            return {.unavailable = dropped};
        }
        const jlong bits = holdsBits ? jni_->GetLongField(content, reader_.bits_) : 0;
        const auto low = static_cast<jint>(bits);
        const bool zero = holdsBits ? (isWide(kind) ? bits : low) == 0 : content == nullptr;
        const bool compiled = jni_->GetIntField(live_[depth], reader_.mode_) == compiledMode;

        // A dropped value reads as zero, and still does after its frame has been deoptimised.
        const OpenFrame& frame = frames[depth];
        if (zero && reader_.liberties_.dropsLocals && !frame.facts->isLive(frame.bci, local.slot) &&
            (compiled || frame.facts->mayHaveBeenCompiled())) {
            return {.unavailable = dropped};
        }
        if (content == nullptr && compiled && reader_.liberties_.removesObjects) {
            return {.unavailable = "null, or an object that was optimised away"};
        }
        return {!holdsBits    ? jvalue{.l = content}
                : kind == 'J' ? jvalue{.j = bits}
                : kind == 'D' ? jvalue{.d = std::bit_cast<jdouble>(bits)}
                : kind == 'F' ? jvalue{.f = std::bit_cast<jfloat>(low)}
                              : narrowedFromInt(kind, low)};
    }

private:
    const UnmountedReader& reader_;
    jvm::Jni jni_;
    std::vector<jobject> live_;
};

UnmountedReader::UnmountedReader(const JavaView& java, MethodCache& methods, JitLiberties liberties)
    : java_(java), methods_(methods), liberties_(liberties) {
    const auto staticMethod = [&](jclass owner, const char* name, const char* type) {
        return jni_.checked(jni_->GetStaticMethodID(owner, name, type), name);
    };
    jclass enumSet = jni_.coreClass("java/util/EnumSet");
    jobject showReflection =
        jni_.staticField(jni_.coreClass("java/lang/StackWalker$Option"), "SHOW_REFLECT_FRAMES",
                         "Ljava/lang/StackWalker$Option;");
    jmethodID setOf = staticMethod(enumSet, "of", "(Ljava/lang/Enum;)Ljava/util/EnumSet;");
    options_ = {jni_, jni_.checked(jni_->CallStaticObjectMethod(enumSet, setOf, showReflection),
                                   "EnumSet.of")};
    scope_ = {jni_, jni_.staticField(java.virtualThread->type.asClass(), "VTHREAD_SCOPE",
                                     "Ljdk/internal/vm/ContinuationScope;")};
    newWalker_ = staticMethod(liveFrame_.asClass(), "getStackWalker",
                              "(Ljava/util/Set;Ljdk/internal/vm/ContinuationScope;"
                              "Ljdk/internal/vm/Continuation;)Ljava/lang/StackWalker;");
    innermost_ = jni_.method(jni_.coreClass("jdk/internal/vm/Continuation"), "innermost",
                             "()Ljdk/internal/vm/Continuation;");
    forEach_ = jni_.method(jni_.coreClass("java/lang/StackWalker"), "forEach",
                           "(Ljava/util/function/Consumer;)V");
    newBuffer_ = jni_.method(buffer_.asClass(), "<init>", "()V");
    count_ = jni_.method(buffer_.asClass(), "count", "()J");
    get_ = jni_.method(buffer_.asClass(), "get", "(J)Ljava/lang/Object;");
    jclass frame = jni_.coreClass("java/lang/LiveStackFrameInfo");
    locals_ = jni_.field(frame, "locals", "[Ljava/lang/Object;");
    mode_ = jni_.field(frame, "mode", "I");
    bci_ = jni_.field(frame, "bci", "I");
    bits_ = jni_.field(primitive_.asClass(), "value", "J");
    // The first walk loads classes, which should not happen while a thread is held.
    walk(nullptr);
}

/// Gives a buffer of frames, which is the one `Consumer` in the JDK that just collects.
jobject UnmountedReader::walk(jobject continuation) const {
    constexpr const char* step = "walking a stack";
    jobject start = continuation == nullptr
                        ? nullptr
                        : jni_.checked(jni_->CallObjectMethod(continuation, innermost_), step);
    jobject walker =
        jni_.checked(jni_->CallStaticObjectMethod(liveFrame_.asClass(), newWalker_, options_.get(),
                                                  start == nullptr ? nullptr : scope_.get(), start),
                     step);
    jobject frames = jni_.checked(jni_->NewObject(buffer_.asClass(), newBuffer_), step);
    jni_->CallVoidMethod(walker, forEach_, frames);
    return jni_.checked(frames, step);
}

std::vector<std::vector<jvmtiFrameInfo>>
UnmountedReader::tracesOf(std::span<const jthread> threads) const {
    const jvm::Jvmti jvmti = java_.jvmti;
    std::vector<std::vector<jvmtiFrameInfo>> traces;
    if (threads.size() == 1) {
        traces.push_back(traceOf(jvmti, threads.front()));
    } else if (!threads.empty()) {
        jvm::Allocated<jvmtiStackInfo> infos(jvmti);
        jvmti.check(jvmti->GetThreadListStackTraces(static_cast<jint>(threads.size()),
                                                    threads.data(), OpenStack::deepest,
                                                    infos.out()),
                    "GetThreadListStackTraces");
        for (const jvmtiStackInfo& info : std::span(infos.get(), threads.size())) {
            traces.emplace_back(info.frame_buffer, info.frame_buffer + info.frame_count);
        }
    }
    return traces;
}

std::vector<std::unique_ptr<OpenStack>> UnmountedReader::open(std::span<const jthread> threads) {
    std::list<UnmountedHold> holds;
    std::vector<jthread> held;
    std::vector<std::size_t> positions;
    for (std::size_t i = 0; i < threads.size(); ++i) {
        if (threads[i] == nullptr || !java_.isVirtual(threads[i])) {
            continue;
        }
        if (holds.emplace_back(holdMeans_, threads[i])) {
            held.push_back(threads[i]);
            positions.push_back(i);
        } else {
            holds.pop_back();
        }
    }
    const auto traces = tracesOf(held);
    std::vector<jobject> walked;
    for (jthread thread : held) {
        walked.push_back(walk(java_.heap.object(thread, java_.virtualThread->continuation)));
        holds.pop_front();
    }
    std::vector<std::unique_ptr<OpenStack>> stacks(threads.size());
    for (std::size_t i = 0; i < held.size(); ++i) {
        stacks[positions[i]] = std::make_unique<Walked>(*this, traces[i], walked[i]);
    }
    return stacks;
}

} // namespace loomglass::agent
