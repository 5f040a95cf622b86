/* Unpacks the parts that few runs need, which are compressed to keep the file small. */

#include "runtime.h"
#include <sys/mman.h>
#include <zlib.h>

extern char packed_start[], packed_end[];

/* OpenSSL's code, which executable.py compressed where it lies. */
bool unpack_openssl(void) {
    static bool unpacked;
    if (unpacked || recording) return unpacked;
    uLongf size = packed_end - packed_start;
    Bytef *copy = malloc(size);
    if (!copy) return false;
    memcpy(copy, packed_start, size);
    unpacked = uncompress((Bytef *)packed_start, &size, copy, size) == Z_OK &&
               mprotect(packed_start, size, PROT_READ | PROT_EXEC) == 0;
    free(copy);
    __builtin___clear_cache(packed_start, packed_end);
    return unpacked;
}

/* Bytecode, as nuitka_plugin.py packed it: a one, the full size, then zlib's output. */
PyObject *__real_PyMarshal_ReadObjectFromString(const char *data, Py_ssize_t size);
PyObject *__wrap_PyMarshal_ReadObjectFromString(const char *data, Py_ssize_t size) {
    enum { HEADER = 1 + sizeof(uint32_t) };
    if (size < HEADER || data[0] != 1) return __real_PyMarshal_ReadObjectFromString(data, size);
    uint32_t full_size;
    memcpy(&full_size, data + 1, sizeof full_size);
    uLongf unpacked = full_size;
    Bytef *buffer = malloc(full_size);
    if (!buffer || uncompress(buffer, &unpacked, (const Bytef *)data + HEADER, size - HEADER) != Z_OK)
        fail("cannot unpack a module");
    PyObject *code = __real_PyMarshal_ReadObjectFromString((const char *)buffer, unpacked);
    free(buffer);
    return code;
}
