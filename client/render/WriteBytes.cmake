# Writes the file INPUT to OUTPUT as the items of a C++ array of bytes.
file(READ "${INPUT}" digits HEX)
string(REGEX REPLACE "(..)" "0x\\1," bytes "${digits}")
file(WRITE "${OUTPUT}" "${bytes}\n")
