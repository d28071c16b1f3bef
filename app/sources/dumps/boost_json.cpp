// The compiled part of Boost.JSON, so that Boost's headers are enough.
#include <boost/json/src.hpp>
