#pragma once

#include "models/findings/inquiry.h"

namespace loomglass {

/// The threads that hold every carrier that the scheduler would use, each without leaving it for
/// `lasting`, while others need one. Empty if that is not so.
std::vector<ThreadIndex> carrierBlockade(const Inquiry& inquiry);

/// " by a monitor at Cache.load(Cache.java:9)", with as much of that as is known.
std::string pinClause(const Inquiry& inquiry, ThreadIndex mounted);

/// Cites mounted threads with the frames that pin them.
void citePins(Inquiry& inquiry, Finding& finding, Inquiry::Threads mounted);

/// How to be rid of such a pin on this JDK.
std::string pinAdvice(const Inquiry& inquiry, ThreadIndex mounted);

} // namespace loomglass
