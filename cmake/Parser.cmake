# Script: regenerates dsl/generated/ with re2c and Lemon, working in SCRATCH.
# Without SCRATCH it runs neither tool, and fails if that folder is stale.
get_filename_component(dsl "${CMAKE_CURRENT_LIST_DIR}/../dsl" ABSOLUTE)

function(stamp_of input result)
  file(READ "${dsl}/${input}" text)
  string(SHA256 hash "${text}")
  set(${result} "/* Generated from ${input} with SHA-256 ${hash}. Do not edit. */" PARENT_SCOPE)
endfunction()

if(SCRATCH)
  file(COPY "${dsl}/lexer.re" "${dsl}/grammar.y" DESTINATION "${SCRATCH}")
  execute_process(COMMAND re2c -W -i --no-generation-date --no-version -o lexer.c lexer.re
    WORKING_DIRECTORY "${SCRATCH}" COMMAND_ERROR_IS_FATAL ANY)
  execute_process(COMMAND lemon -l -q grammar.y WORKING_DIRECTORY "${SCRATCH}" COMMAND_ERROR_IS_FATAL ANY)
endif()

set(outputs lexer.c grammar.c grammar.h)
set(inputs lexer.re grammar.y grammar.y)
foreach(output input IN ZIP_LISTS outputs inputs)
  stamp_of(${input} stamp)
  if(SCRATCH)
    file(READ "${SCRATCH}/${output}" text)
    file(WRITE "${dsl}/generated/${output}" "${stamp}\n${text}")
  else()
    file(STRINGS "${dsl}/generated/${output}" found LIMIT_COUNT 1)
    if(NOT found STREQUAL stamp)
      message(FATAL_ERROR "dsl/generated/${output} is stale: build the target regenerate_parser")
    endif()
  endif()
endforeach()
