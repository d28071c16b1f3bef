#pragma once

#include "models/store/store.h"

namespace loomglass::test {

/// Makes snapshots from stacks written as one line, innermost first: "Pool.take:12 Shop.run:40".
class SnapshotBuilder {
public:
    StackId stack(std::string_view frames);
    /// A virtual thread with the next id, which it returns. Other fields come from `base`.
    ThreadId add(std::string_view name, ThreadState state, std::string_view frames,
                 Thread base = {});

    Store& store() { return store_; }
    SnapshotPtr publish() const { return store_.publish(); }

private:
    Store store_;
    ThreadId lastId_ = 0;
};

} // namespace loomglass::test
