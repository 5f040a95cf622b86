/* Additions to the linker's own script. */

/* The variables of Python and of Nuitka's code, which the snapshot holds. The C library, OpenSSL
   and SQLite keep theirs in .data and .bss, and so start afresh in every process. */
SECTIONS {
  .saved : ALIGN(4096) {
    saved_start = .;
    *(.saved)
    *libpython*.a:*(.data .data.* .bss .bss.* COMMON .PyRuntime)
    *main.build/*(.data .data.* .bss .bss.* COMMON)
    saved_end = .;
  }
} INSERT BEFORE .data;

SECTIONS {
  .extensions : { *(.extensions) }
} INSERT AFTER .text;

SECTIONS {
  /DISCARD/ : {
    /* Only pthread_exit unwinds, and it needs to get no further than its caller. */
    *(EXCLUDE_FILE(*libc.a:* *libgcc*.a:* *crt*.o) .eh_frame) *(.note.stapsdt)
    /* Python 3.13 would set up mimalloc, which it does not use, with random keys. */
    *libpython*.a:*(.init_array)
  }
} INSERT AFTER .rodata;

/* Last, so that its size moves nothing else. */
SECTIONS {
  .heap ALIGN(65536) + 65536 : {
    heap_start = .;
    KEEP(*(.heap))
  }
} INSERT AFTER .bss;
