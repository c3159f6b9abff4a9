# Writes a C file that defines the list `symbol` of gen/embedded.h, from every header below `root`.
function(embed symbol root)
  file(GLOB_RECURSE rows CONFIGURE_DEPENDS RELATIVE "${root}" "${root}/*.h")
  list(TRANSFORM rows REPLACE ".+" "    {\"\\0\", (const char[]){\n#embed <\\0>\n    , 0}},\n")
  list(JOIN rows "" rows)
  file(CONFIGURE OUTPUT ${symbol}.c
    CONTENT "#include \"gen/embedded.h\"\nconst embedded_file ${symbol}[] = {\n${rows}    {}};\n")
  set_source_files_properties("${CMAKE_CURRENT_BINARY_DIR}/${symbol}.c" PROPERTIES COMPILE_OPTIONS "--embed-dir=${root}")
endfunction()
embed(embedded_templates "${PROJECT_SOURCE_DIR}/templates")
embed(embedded_headers "${PROJECT_SOURCE_DIR}/runtime/include")

file(GLOB sources CONFIGURE_DEPENDS *.c ir/*.c lower/*.c passes/*.c emit/*.c)
add_library(aether_gen STATIC ${sources} embedded_templates.c embedded_headers.c)
target_link_libraries(aether_gen PUBLIC aether_dsl m)
target_include_directories(aether_gen PRIVATE "${PROJECT_SOURCE_DIR}/templates")

add_subdirectory(cli)
