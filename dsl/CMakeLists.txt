file(GLOB sources CONFIGURE_DEPENDS *.c check/*.c generated/*.c)
add_library(aether_dsl STATIC ${sources})
target_include_directories(aether_dsl PUBLIC "${PROJECT_SOURCE_DIR}")
# A parent project's flags must not change the constants that aethc folds and prints.
target_compile_options(aether_dsl PUBLIC -fno-fast-math -ffp-contract=off)
target_compile_definitions(aether_dsl PUBLIC _XOPEN_SOURCE=700)
set_source_files_properties(generated/grammar.c PROPERTIES COMPILE_OPTIONS "-Wno-unused-parameter;-Wno-unused-variable")

add_custom_target(regenerate_parser
  COMMAND "${CMAKE_COMMAND}" "-DSCRATCH=${CMAKE_CURRENT_BINARY_DIR}/regenerate"
          -P "${PROJECT_SOURCE_DIR}/cmake/Parser.cmake"
  VERBATIM)
