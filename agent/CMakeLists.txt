find_program(FLATC flatc REQUIRED)
find_path(FLATBUFFERS_INCLUDE_DIR flatbuffers/flatbuffers.h REQUIRED)

set(generated ${PROJECT_BINARY_DIR}/generated)
file(GLOB schemas CONFIGURE_DEPENDS protocol/*.fbs)
foreach(schema ${schemas})
  cmake_path(GET schema STEM stem)
  set(header ${generated}/agent/protocol/${stem}_generated.h)
  add_custom_command(
    OUTPUT ${header}
    COMMAND ${FLATC} --cpp --cpp-std c++17 --scoped-enums --gen-name-strings --gen-object-api
            --gen-compare --reflect-types -o ${generated}/agent/protocol ${schema}
    DEPENDS ${schema})
  list(APPEND schema_headers ${header})
endforeach()

loomglass_library(loomglass_protocol protocol)
target_sources(loomglass_protocol PRIVATE ${schema_headers})
target_include_directories(loomglass_protocol SYSTEM PUBLIC ${generated} ${FLATBUFFERS_INCLUDE_DIR})
# The agent may need no library that the target's machine could lack.
find_library(ZSTD_STATIC_LIBRARY libzstd.a REQUIRED)
target_link_libraries(loomglass_protocol PRIVATE ${ZSTD_STATIC_LIBRARY} Boost::headers Threads::Threads)

file(REAL_PATH ${Java_JAVAC_EXECUTABLE} javac)
cmake_path(SET jdk_headers NORMALIZE ${javac}/../../include)
add_library(loomglass_jdk_headers INTERFACE)
target_include_directories(loomglass_jdk_headers SYSTEM INTERFACE ${jdk_headers} ${jdk_headers}/linux)

# Debian's header-only spdlog target still links the shared fmt, so only its headers are used.
loomglass_library(loomglass_agent_core jvm hotspot probes server)
target_include_directories(loomglass_agent_core SYSTEM PRIVATE
  $<TARGET_PROPERTY:spdlog::spdlog_header_only,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_definitions(loomglass_agent_core PRIVATE SPDLOG_FMT_EXTERNAL SPDLOG_PREVENT_CHILD_FD)
target_compile_options(loomglass_agent_core PRIVATE -ffunction-sections -fdata-sections)
target_link_libraries(loomglass_agent_core PUBLIC
  loomglass_protocol loomglass_jdk_headers Boost::headers fmt::fmt-header-only Threads::Threads)

add_library(loomglass_agent MODULE entry.cpp)
target_link_libraries(loomglass_agent PRIVATE loomglass_agent_core)
# It must bring nothing into the target that could clash with what is there, and never be unmapped.
target_link_options(loomglass_agent PRIVATE -static-libstdc++ -static-libgcc
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map
  LINKER:--no-undefined,--gc-sections,-z,nodelete,-z,now)
set_target_properties(loomglass_agent PROPERTIES
  OUTPUT_NAME loomglass-agent LIBRARY_OUTPUT_DIRECTORY ${LOOMGLASS_LIB_DIR})
