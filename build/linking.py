"""Links Nuitka's objects, Python, the extension modules and the runtime into one static file."""

from __future__ import annotations

import sysconfig
from pathlib import Path

from build import contents, extensions
from build.common import RUNTIME, compiler, run

# Calls that the runtime takes over, each as `__wrap_NAME`.
_WRAPPED = (
    "main", "Py_Exit", "Py_InitializeFromConfig", "Py_PreInitialize", "setlocale",
    "PyMarshal_ReadObjectFromString", "PyThread_get_thread_ident", "PyThread_get_thread_ident_ex",
    "malloc", "calloc", "realloc", "free",
    "dlopen", "dlsym", "dlerror", "__libc_dlopen_mode", "readlink", "realpath",
    "X509_get_default_cert_file", "OPENSSL_init_crypto",
)  # fmt: skip


class Linker:
    """Links the same inputs twice: without a heap to record one, and then with it."""

    def __init__(self, objects: list[Path], modules: dict[str, Path], folder: Path) -> None:
        folder.mkdir(exist_ok=True)
        self._folder = folder
        images = [extensions.read_extension(name, path) for name, path in modules.items()]
        sources = [*sorted(RUNTIME.glob("*.c")), extensions.write_assembly(images, folder)]
        self._objects = [*objects, *map(self._compile, sources)]
        needed = {library for image in images for library in image.libraries}
        self._libraries = [f"-l{name}" for name in sorted({*needed, "m", "z"})]

    def link(self, heap: bytes | None) -> Path:
        """Return an executable, with symbols, that holds a recorded heap or room for one."""
        source = self._folder / "heap_image.s"
        if heap is None:
            content = '.section .heap, "aw", %nobits\n.zero 1 << 28'
        else:
            (self._folder / "heap.bin").write_bytes(heap)
            # Padded, since the linker places the data segment by where its last page ends.
            content = '.section .heap, "aw"\n.incbin "heap.bin"\n.balign 65536'
        source.write_text(f'{content}\n.section .note.GNU-stack, "", %progbits\n')
        output = self._folder / ("recorder" if heap is None else "unstripped")
        run(
            *compiler(),
            "-static",
            "-no-pie",
            f"-Wl,-Map,{output}.map",
            "-Wl,--gc-sections,--build-id=none,-z,norelro,-z,noexecstack",
            f"-Wl,-T,{RUNTIME / 'layout.ld'}",
            *(f"-Wl,--wrap={name}" for name in _WRAPPED),
            *(
                f"-Wl,--wrap=PyInit_{name},--defsym=__wrap_PyInit_{name}=refuse_module"
                for name in contents.BUILT_IN_LEFT_OUT
            ),
            *self._objects,
            self._compile(source),
            "-Wl,--start-group",
            Path(sysconfig.get_config_var("LIBPL"), sysconfig.get_config_var("LIBRARY")),
            *self._libraries,
            "-Wl,--end-group",
            "-o",
            output,
        )
        return output

    def _compile(self, source: Path) -> Path:
        output = self._folder / f"runtime.{source.stem}.o"
        headers = sysconfig.get_config_var("INCLUDEPY")
        flags = ("-O2", "-fno-pie", "-ffunction-sections", "-Wall", "-Werror", "-isystem", headers)
        run(*compiler(), *flags, "-c", source, "-o", output, folder=self._folder)
        return output
