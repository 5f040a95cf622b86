"""Records the steps between lines that one process takes in the hooks. It runs as Python starts.

Importing `coverage` takes twice as long as answering an event, and the tests send thousands. So
this loads only its tracer, which is written in C, and `hook_coverage.py` does the rest once.
"""

import atexit
import marshal
import os
import sys
from importlib.machinery import ExtensionFileLoader, ModuleSpec


def start(tracer_file: str, traced_folder: str, records: str) -> None:
    """Trace the files in a folder, and add a file to `records` when this process or a fork ends."""
    loader = ExtensionFileLoader("coverage.tracer", tracer_file)
    native = loader.create_module(ModuleSpec(loader.name, loader, origin=tracer_file))
    loader.exec_module(native)
    sys.modules.pop(loader.name, None)
    steps: dict[str, set[int]] = {}
    exit_at_once = os._exit

    def should_trace(path: str, frame: object) -> object:
        decision = native.CFileDisposition()
        decision.trace, decision.source_filename = path.startswith(traced_folder), path
        decision.file_tracer, decision.has_dynamic_filename = None, False
        return decision

    def save() -> None:
        path = f"{records}/{os.urandom(8).hex()}"
        with open(path, "wb") as file:
            marshal.dump(steps, file)
        os.rename(path, f"{path}.steps")  # A process that is killed leaves no half of a record.

    def save_and_exit(status: int) -> None:
        try:
            save()
        finally:
            exit_at_once(status)

    atexit.register(save)
    os._exit = save_and_exit  # type: ignore[assignment]
    tracer = native.CTracer()
    tracer.data, tracer.trace_arcs = steps, True
    tracer.should_trace, tracer.should_trace_cache = should_trace, {}
    tracer.lock_data = tracer.unlock_data = lambda: None
    tracer.should_start_context = tracer.switch_context = tracer.concur_id_func = None
    tracer.start()
