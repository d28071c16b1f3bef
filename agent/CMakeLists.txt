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
            --gen-compare -o ${generated}/agent/protocol ${schema}
    DEPENDS ${schema})
  list(APPEND schema_headers ${header})
endforeach()

loomglass_library(loomglass_protocol protocol)
target_sources(loomglass_protocol PRIVATE ${schema_headers})
target_include_directories(loomglass_protocol SYSTEM PUBLIC ${generated} ${FLATBUFFERS_INCLUDE_DIR})
