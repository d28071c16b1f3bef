#pragma once

#include "models/findings/inquiry.h"

namespace loomglass {

void findDeadlocks(Inquiry& inquiry);
void findExhaustedCarriers(Inquiry& inquiry);
void findYieldSpins(Inquiry& inquiry);
void findStalls(Inquiry& inquiry);
void findCarrierHogs(Inquiry& inquiry);
void findPins(Inquiry& inquiry);
void findContention(Inquiry& inquiry);
void findThreadLeaks(Inquiry& inquiry);
void findFutureCrowds(Inquiry& inquiry);
void findThreadLocalBloat(Inquiry& inquiry);

/// Causes come before what could be their effects: see `Inquiry`.
inline constexpr std::array findingRules{
    findDeadlocks,         //
    findExhaustedCarriers, //
    findYieldSpins,        //
    findStalls,            //
    findCarrierHogs,       //
    findPins,              //
    findContention,        //
    findThreadLeaks,       //
    findFutureCrowds,      //
    findThreadLocalBloat,  //
};

} // namespace loomglass
