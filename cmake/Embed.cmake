# Script: writes OUTPUT, a C file that defines the list SYMBOL (see gen/embedded.h)
# from every header below ROOT.
file(GLOB_RECURSE names RELATIVE "${ROOT}" "${ROOT}/*.h")
set(arrays "")
set(rows "")
foreach(name IN LISTS names)
  file(READ "${ROOT}/${name}" bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  string(REPLACE "0x0d," "" bytes "${bytes}") # a CRLF checkout generates the same sources
  string(MAKE_C_IDENTIFIER "${name}" array)
  string(APPEND arrays "static const char ${array}[] = {${bytes}0};\n")
  string(APPEND rows "    {\"${name}\", ${array}},\n")
endforeach()
file(WRITE "${OUTPUT}"
  "#include \"gen/embedded.h\"\n${arrays}const embedded_file ${SYMBOL}[] = {\n${rows}    {0, 0}};\n")
