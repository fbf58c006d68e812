# shellcheck shell=bash
# Completes commands and options from the program's own help, and anything else as a file.
_epochscope() {
  local word=${COMP_WORDS[COMP_CWORD]} command=("${COMP_WORDS[0]}") help names i
  help=$(QT_QPA_PLATFORM=offscreen "${command[@]}" --help 2>/dev/null)
  for ((i = 1; i <= COMP_CWORD; i++)); do
    names=$(sed -n '/^Subcommands:/,$s/^  \([a-z][a-z-]*\).*/\1/p' <<<"$help")
    if ((i == COMP_CWORD)) || ! grep -qxF -- "${COMP_WORDS[i]}" <<<"$names"; then
      break
    fi
    command+=("${COMP_WORDS[i]}")
    help=$("${command[@]}" --help 2>/dev/null)
  done
  if [[ $word == -* ]]; then
    names=$(grep -oE -- '^  (-[a-z], ?)?--[a-z0-9-]+' <<<"$help" | grep -oE -- '--.*')
  fi
  mapfile -t COMPREPLY < <(compgen -W "$names" -- "$word")
}
complete -o default -F _epochscope epochscope epochscope-cli
