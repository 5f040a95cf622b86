// The Markdown reminder as a plain Node hook, to measure against.
const fs = require("node:fs");

const answer = { continue: true };
try {
  const path = JSON.parse(fs.readFileSync(0, "utf8")).tool_input.file_path;
  const words = /\.md$/i.test(path) ? (fs.readFileSync(path, "utf8").match(/\S+/g) ?? []) : [];
  if (words.length > (Number(process.env.MDSEL_MIN_WORDS) || 200)) {
    const text =
      "This is a Markdown file over the configured size threshold.\n" +
      "Use mdsel_index and mdsel_select instead of Read.";
    answer.systemMessage = text;
    answer.hookSpecificOutput = { hookEventName: "PreToolUse", additionalContext: text };
  }
} catch {
  // A file that cannot be read passes.
}
process.stdout.write(JSON.stringify(answer));
