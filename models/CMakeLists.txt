loomglass_library(loomglass_store store)
target_link_libraries(loomglass_store PUBLIC Boost::headers fmt::fmt Threads::Threads)

loomglass_library(loomglass_analysis analysis)
target_link_libraries(loomglass_analysis PUBLIC loomglass_store)

loomglass_library(loomglass_findings findings)
target_link_libraries(loomglass_findings PUBLIC loomglass_analysis)

loomglass_library(loomglass_items items)
target_link_libraries(loomglass_items PUBLIC loomglass_findings Qt6::Core)
set_target_properties(loomglass_items PROPERTIES AUTOMOC ON)
