file(GLOB sources CONFIGURE_DEPENDS *.cpp *.h)
add_executable(loomglass-cli ${sources})
target_link_libraries(loomglass-cli PRIVATE loomglass_app CLI11::CLI11)
# Parsing a command line takes no time, and optimising CLI11 takes long.
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)
target_compile_definitions(loomglass-cli PRIVATE LOOMGLASS_VERSION="${PROJECT_VERSION}")
