#pragma once

#include "agent/probes/locals/object_table.h"
#include "agent/probes/probe.h"

namespace loomglass::wire::locals {
struct Assign;
struct Column;
struct Read;
} // namespace loomglass::wire::locals

namespace loomglass::agent {

class CensusProbe;
class StopsProbe;

/// Reads and changes the locals of threads, and the objects behind them.
class LocalsProbe : public Probe {
public:
    LocalsProbe(Context& context, CensusProbe& census, StopsProbe& stops);
    ~LocalsProbe() override;

    // For the worker only.

    /// Turns this client's handles into objects, and back.
    ObjectTable& objects(jvm::Jni jni, ClientId client);

    void clientLeft(jvm::Jni jni, ClientId client) override;

private:
    struct Readers;

    Readers& readers(jvm::Jni jni);
    void read(jvm::Jni jni, const Request& request, const wire::locals::Read& command);
    void readColumn(jvm::Jni jni, const Request& request, const wire::locals::Column& command);
    void assign(jvm::Jni jni, const Request& request, const wire::locals::Assign& command);
    template <class Visit, class Fail>
    void forEachStack(jvm::Jni jni, std::span<const std::int64_t> ids, Visit visit, Fail fail);

    Context& context_;
    CensusProbe& census_;
    StopsProbe& stops_;
    std::unique_ptr<Readers> readers_;
    std::map<ClientId, ObjectTable> objects_;
};

} // namespace loomglass::agent
