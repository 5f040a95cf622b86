/* Unpacks the bytecode that nuitka_plugin.py packed: a one, the full size, then zlib's output. */

#include "runtime.h"
#include <zlib.h>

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
