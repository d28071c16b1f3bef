loomglass_library(loomglass_ui theme widgets charts pages inspector start window)
target_link_libraries(loomglass_ui PUBLIC loomglass_items Qt6::Widgets)
set_target_properties(loomglass_ui PROPERTIES AUTOMOC ON)
# The work that grows with the threads is in models, so widgets gain nothing from slower compiles.
target_compile_options(loomglass_ui PRIVATE -O1)
