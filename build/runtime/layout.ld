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

/* Only pthread_exit unwinds, and it needs to get no further than its caller. */
SECTIONS {
  /DISCARD/ : { *(EXCLUDE_FILE(*libc.a:* *libgcc*.a:* *crt*.o) .eh_frame) *(.note.stapsdt) }
} INSERT AFTER .rodata;

/* Last, so that its size moves nothing else. */
SECTIONS {
  .heap ALIGN(65536) + 65536 : {
    heap_start = .;
    KEEP(*(.heap))
  }
} INSERT AFTER .bss;
