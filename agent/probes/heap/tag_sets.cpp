#include "agent/probes/heap/tag_sets.h"

#include "agent/probes/heap/heap_walk.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace loomglass::agent {
namespace {

constexpr std::size_t maxSetNameLength = 200;
constexpr std::size_t maxTagSamples = 256;

/// Drops the sample whose neighbours are closest together, which keeps the rest evenly spread.
void thinOut(std::vector<wire::TagSample>& samples) {
    const auto gap = [&](std::size_t i) { return samples[i + 1].time() - samples[i - 1].time(); };
    std::size_t densest = 1;
    for (std::size_t i = 2; i + 1 < samples.size(); ++i) {
        densest = gap(i) < gap(densest) ? i : densest;
    }
    samples.erase(samples.begin() + static_cast<std::ptrdiff_t>(densest));
}

} // namespace

// An object's tag is its number. This environment never walks the heap, so it gets no other's tags.
TagSets::TagSets(JavaVM* vm, ClassTable& classes) : jvmti_(vm), classes_(classes) {
    jvmti_.add({.can_tag_objects = 1, .can_generate_object_free_events = 1});
    jvmti_.setOwner(this);
    jvmti_.setCallbacks({.ObjectFree = objectFreed});
}

void TagSets::objectFreed(jvmtiEnv* env, jlong tag) {
    auto& self = jvm::Jvmti(env).owner<TagSets>();
    const std::scoped_lock lock(self.deathsMutex_);
    if (self.deaths_.size() < self.deaths_.capacity()) {
        self.deaths_.push_back(tag);
    }
}

void TagSets::checkRoomFor(const std::string& name) const {
    if (name.empty() || name.size() > maxSetNameLength) {
        throw std::invalid_argument(
            fmt::format("A tag set needs a name of 1 to {} bytes.", maxSetNameLength));
    }
    if (std::ranges::any_of(sets_, [&](const auto& set) { return set && set->name == name; })) {
        throw std::invalid_argument(fmt::format("There is a tag set named {} already.", name));
    }
    if (std::count(sets_.begin(), sets_.end(), std::nullopt) == 0) {
        throw std::length_error(
            fmt::format("There are {} tag sets, and no room for more. Remove one.", maxSets));
    }
}

std::size_t TagSets::slotOf(const std::string& name) const {
    std::vector<std::string_view> names;
    for (std::size_t slot = 0; slot < maxSets; ++slot) {
        if (sets_[slot] && names.emplace_back(sets_[slot]->name) == name) {
            return slot;
        }
    }
    throw std::invalid_argument(
        fmt::format("There is no tag set named {:.200}.", name) +
        (names.empty() ? "" : fmt::format(" The sets are: {}.", fmt::join(names, ", "))));
}

std::size_t TagSets::positionOf(std::uint64_t number) const {
    return std::ranges::lower_bound(members_, number, {}, &Member::number) - members_.begin();
}

TagSets::Member* TagSets::memberWith(jlong tag) {
    const std::size_t position = tag == 0 ? members_.size() : positionOf(tag);
    return position < members_.size() && std::cmp_equal(members_[position].number, tag)
               ? &members_[position]
               : nullptr;
}

const wire::TagSetT& TagSets::add(jvm::Jni jni, wire::TagSetT set,
                                  std::span<const jobject> objects) {
    checkRoomFor(set.name);
    sweep(jni);
    const auto untagged = [&](jobject object) {
        jlong tag = 0;
        jvmti_->GetTag(object, &tag);
        return tag == 0;
    };
    const std::size_t before = members_.size() - gone_;
    if (before + objects.size() > maxTagged &&
        before + std::ranges::count_if(objects, untagged) > maxTagged) {
        refuseMoreTags();
    }
    {
        const std::scoped_lock lock(deathsMutex_);
        deaths_.reserve(members_.size() + objects.size());
    }
    jvmti_.notify(JVMTI_EVENT_OBJECT_FREE, true);

    const std::size_t slot =
        std::ranges::find(sets_, false, &std::optional<wire::TagSetT>::has_value) - sets_.begin();
    wire::TagSetT& added = sets_[slot].emplace(std::move(set));
    try {
        for (jobject object : objects) {
            join(jni, object, slot);
        }
    } catch (const std::exception&) {
        remove(jni, added.name);
        throw;
    }
    added.tagged = alive_[slot].count;
    added.tagged_bytes = alive_[slot].bytes;
    added.samples.emplace_back(wallClockNow(), added.tagged, added.tagged_bytes);
    changed_ = true;
    return added;
}

void TagSets::join(jvm::Jni jni, jobject object, std::size_t slot) {
    jlong tag = 0;
    jvmti_.check(jvmti_->GetTag(object, &tag), "GetTag");
    Member* member = memberWith(tag);
    if (member == nullptr) {
        jlong bytes = 0;
        jvmti_.check(jvmti_->GetObjectSize(object, &bytes), "GetObjectSize");
        const ClassId type = classes_.ofObject(jni, object).id;
        jvmti_.check(jvmti_->SetTag(object, static_cast<jlong>(++lastNumber_)), "SetTag");
        member = &members_.emplace_back(
            lastNumber_, jni.checked(jni->NewWeakGlobalRef(object), "a weak reference"), bytes,
            type);
    }
    if (const Mask mask = Mask{1} << slot; (member->sets & mask) == 0) {
        member->sets |= mask;
        alive_[slot].add(member->bytes);
    }
}

void TagSets::leave(Member& member, Mask sets) {
    const Mask left = member.sets & sets;
    for (Mask rest = left; rest != 0; rest &= rest - 1) {
        ObjectTally& alive = alive_[std::countr_zero(rest)];
        --alive.count;
        alive.bytes -= member.bytes;
    }
    member.sets &= ~sets;
    gone_ += left != 0 && member.sets == 0 ? 1 : 0;
}

void TagSets::remove(jvm::Jni jni, const std::string& name) {
    const std::size_t slot = slotOf(name);
    const Mask mask = Mask{1} << slot;
    for (Member& member : members_) {
        if (member.sets == mask) {
            if (jobject object = jni->NewLocalRef(member.object)) {
                jvmti_->SetTag(object, 0);
                jni->DeleteLocalRef(object);
            }
        }
        leave(member, mask);
    }
    sets_[slot].reset();
    changed_ = true;
    takeDeaths(jni);
}

void TagSets::takeDeaths(jvm::Jni jni) {
    {
        const std::scoped_lock lock(deathsMutex_);
        std::ranges::sort(deaths_);
        for (const jlong tag : deaths_) {
            if (Member* member = memberWith(tag)) {
                leave(*member, anySet);
            }
        }
        deaths_.clear();
        if (gone_ == members_.size()) {
            deaths_.shrink_to_fit();
        }
    }
    if (2 * gone_ > members_.size()) {
        std::erase_if(members_, [&](const Member& member) {
            if (member.sets == 0) {
                jni->DeleteWeakGlobalRef(member.object);
            }
            return member.sets == 0;
        });
        gone_ = 0;
    }
}

void TagSets::sweep(jvm::Jni jni, std::size_t most) {
    takeDeaths(jni);
    for (std::size_t left = std::min(most, members_.size()); left > 0; --left) {
        Member& member = members_[nextToSweep_++ % members_.size()];
        if (member.sets != 0 && jni->IsSameObject(member.object, nullptr) == JNI_TRUE) {
            leave(member, anySet);
        }
    }
}

bool TagSets::sample(jvm::Jni jni) {
    constexpr std::size_t sweptPerSample = 50'000;
    sweep(jni, sweptPerSample);
    for (std::size_t slot = 0; slot < maxSets; ++slot) {
        if (sets_[slot] && sets_[slot]->samples.back().alive() != alive_[slot].count) {
            auto& samples = sets_[slot]->samples;
            samples.emplace_back(wallClockNow(), alive_[slot].count, alive_[slot].bytes);
            if (samples.size() > maxTagSamples) {
                thinOut(samples);
            }
            changed_ = true;
        }
    }
    return std::exchange(changed_, false);
}

wire::TagSetsT TagSets::describe() const {
    wire::TagSetsT all;
    for (const auto& set : sets_) {
        if (set) {
            all.sets.push_back(std::make_unique<wire::TagSetT>(*set));
        }
    }
    std::ranges::sort(all.sets, {}, [](const auto& set) { return set->samples.front().time(); });
    return all;
}

jobject TagSets::object(jvm::Jni jni, std::uint64_t number) const {
    const std::size_t position = positionOf(number);
    const Member member = position < members_.size() ? members_[position] : Member();
    if (jobject found = member.number == number && member.sets != 0
                            ? jni->NewLocalRef(member.object)
                            : nullptr) {
        return found;
    }
    throw std::invalid_argument(
        fmt::format("Object {} has been freed, or is in no tag set.", number));
}

wire::TaggedObjectsT TagSets::list(jvm::Jni jni, Mask sets, std::uint64_t after,
                                   std::size_t limit) {
    wire::TaggedObjectsT page;
    for (std::size_t i = positionOf(after + 1); i < members_.size() && page.objects.size() < limit;
         ++i) {
        const Member& member = members_[i];
        const ClassInfo* type = classes_.find(member.type);
        if ((member.sets & sets) != 0 && type != nullptr &&
            jni->IsSameObject(member.object, nullptr) == JNI_FALSE) {
            page.objects.push_back(std::make_unique<wire::TaggedObjectT>(wire::TaggedObjectT{
                .number = member.number, .class_name = type->name, .bytes = member.bytes}));
        }
    }
    return page;
}

void TagSets::forEachObject(jvm::Jni jni, Mask sets,
                            const std::function<void(jobject)>& visit) const {
    for (const Member& member : members_) {
        if (jobject object =
                (member.sets & sets) != 0 ? jni->NewLocalRef(member.object) : nullptr) {
            visit(object);
            jni->DeleteLocalRef(object);
        }
    }
}

std::map<ClassId, ObjectTally> TagSets::byClass(jvm::Jni jni) {
    sweep(jni);
    std::map<ClassId, ObjectTally> tallies;
    for (const Member& member : members_) {
        if (member.sets != 0) {
            tallies[member.type].add(member.bytes);
        }
    }
    return tallies;
}

} // namespace loomglass::agent
