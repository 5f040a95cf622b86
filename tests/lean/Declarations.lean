/-
Prints, as JSON lines, the named theorems and definitions of the toolchain's own sources: the name
that the compiler gave each, and the bytes of its proof according to the compiler's parser.

    lean --run Declarations.lean MODULE_LIST
-/
import Lean
open Lean

def valueKinds : List Name :=
  [``Parser.Command.declValSimple, ``Parser.Command.declValEqns, ``Parser.Command.whereStructInst]

/-- The kind of a command, where its name starts, and the range of its value. -/
def shape (env : Environment) (command : String) : Option (String × Nat × Nat × Nat) := do
  let parsed ← (Parser.runParserCategory env `command command).toOption
  guard (parsed.isOfKind ``Parser.Command.declaration)
  let inner := parsed[1]
  let kind ← [(``Parser.Command.theorem, "theorem"), (``Parser.Command.definition, "def")].lookup
    inner.getKind
  let value ← inner.getArgs.find? (valueKinds.contains ·.getKind)
  return (kind, (← inner[1].getPos?).byteIdx, (← value.getPos?).byteIdx, (← value.getTailPos?).byteIdx)

unsafe def main (arguments : List String) : IO Unit := do
  initSearchPath (← findSysroot)
  enableInitializersExecution
  let modules := (← IO.FS.lines arguments.head!).map fun line =>
    let parts := line.splitOn "\t"
    (parts[0]!.toName, System.FilePath.mk parts[1]!)
  let env ← importModules (modules.map ({ module := ·.1 })) {} (loadExts := true)
  for (module, path) in modules do
    let some index := env.getModuleIdx? module | continue
    let file := FileMap.ofString (← IO.FS.readFile path)
    for name in env.header.moduleData[index.toNat]!.constNames do
      let some ranges := declRangeExt.find? (level := .server) env name | continue
      let start := file.ofPosition ranges.range.pos
      let command := String.Pos.Raw.extract file.source start (file.ofPosition ranges.range.endPos)
      let some (kind, named, first, last) := shape env command | continue
      if start.byteIdx + named == (file.ofPosition ranges.selectionRange.pos).byteIdx then
        IO.println <| Json.compress <| json% {
          path: $(path.toString), kind: $kind, start: $(start.byteIdx),
          name: $((privateToUserName? name |>.getD name).toString (escape := false)),
          value: [$(start.byteIdx + first), $(start.byteIdx + last)]
        }
