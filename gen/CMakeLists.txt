function(embed symbol root)
  file(GLOB_RECURSE headers CONFIGURE_DEPENDS "${root}/*.h")
  set(script "${PROJECT_SOURCE_DIR}/cmake/Embed.cmake")
  add_custom_command(OUTPUT ${symbol}.c
    COMMAND "${CMAKE_COMMAND}" "-DROOT=${root}" -DSYMBOL=${symbol} -DOUTPUT=${symbol}.c -P "${script}"
    DEPENDS ${headers} "${script}" VERBATIM)
endfunction()
embed(embedded_templates "${PROJECT_SOURCE_DIR}/templates")
embed(embedded_headers "${PROJECT_SOURCE_DIR}/runtime/include")

file(GLOB sources CONFIGURE_DEPENDS *.c ir/*.c lower/*.c passes/*.c emit/*.c)
add_library(aether_gen STATIC ${sources} embedded_templates.c embedded_headers.c)
target_link_libraries(aether_gen PUBLIC aether_dsl m)
target_include_directories(aether_gen PRIVATE "${PROJECT_SOURCE_DIR}/templates")

add_subdirectory(cli)
