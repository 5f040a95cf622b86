#!/bin/bash
# The Markdown reminder as a plain bash and jq hook, to measure against.
path=$(jq -r '.tool_input.file_path // empty')
if [[ ${path,,} == *.md && -f $path ]] && (($(wc -w <"$path") > ${MDSEL_MIN_WORDS:-200})); then
    text=$'This is a Markdown file over the configured size threshold.\n'
    text+='Use mdsel_index and mdsel_select instead of Read.'
    jq -cn --arg text "$text" '{continue: true, systemMessage: $text,
        hookSpecificOutput: {hookEventName: "PreToolUse", additionalContext: $text}}'
else
    echo '{"continue":true}'
fi
