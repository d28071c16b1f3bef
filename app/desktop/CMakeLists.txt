add_executable(loomglass main.cpp)
target_link_libraries(loomglass PRIVATE loomglass_ui loomglass_app)
target_compile_definitions(loomglass PRIVATE LOOMGLASS_VERSION="${PROJECT_VERSION}")
