# Script behind memlens_embed: writes INPUT as the C array SYMBOL to OUTPUT.
file(READ ${INPUT} bytes HEX)
string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
file(WRITE ${OUTPUT} "#include <stddef.h>\n"
                     "_Alignas(16) const unsigned char ${SYMBOL}[] = {${bytes}0};\n"
                     "const size_t ${SYMBOL}_size = sizeof ${SYMBOL} - 1;\n")
