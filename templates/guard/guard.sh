# shellcheck shell=sh disable=all
# Sourced by the hook, with $guard set to this folder and the call on standard input.
# Python starts only for a call that could matter. README.md describes the rest.
#
# `git apply` can give this file CRLF line ends. Then it reads itself again without them, and the
# `#` at the end of these lines takes up the CR until it has.
line_end='
' #
[ "${#line_end}" = 1 ] || { has_crlf=1; eval "$(tr -d '\r' <"$guard/guard.sh")"; exit; } #

LC_ALL=C
IFS= read -r call
if IFS= read -r more || [ -n "$more" ]; then call="$call $more $(cat)"; fi

# Whether the command, still in its JSON form, holds any of these words.
has() {
  for word; do case $command in *$word*) return 0 ;; esac; done
  return 1
}

# Whether a word could be put together from pieces, as in g"i"t, gi\t or ${a}t.
is_pieced() {
  case $command in
    *\\[bfu]* | *\\\\[[:alnum:]\'\$\`\(]* | *\\\\\\[\\\"]* | *[![:blank:]]\\\\\\[nr]*) ;;
    *[[:alnum:]\}\)\`@\*][\$\`]* | *[\}\)\`][[:alnum:]]* | *\$[0-9@\*][[:alnum:]]*) ;;
    *[[:alnum:]\}\)\`@\*]\'[[:alnum:]\$\`\'\(]* | *[[:alnum:]\}\)\`@\*]\'\\[\\\"]*) ;;
    *[[:alnum:]\}\)\`@\*]\\\"[[:alnum:]\$\`\'\(]* | *[[:alnum:]\}\)\`@\*]\\\"\\[\\\"]*) ;;
    *+=* | *printf*%* | *xargs*-*I*) ;;
    *) return 1 ;;
  esac
}

could_matter() {
  [ "${#call}" -lt 8000 ] || return 0 # sh is slow at cutting a long text
  case $call in
    *'"command":'*'"command":'*) return 0 ;;
    *'"command":"'* | *'"command": "'*) command=${call#*\"command\":} ;;
    *'"skill":'*) command=$call; has -execute '\\u'; return ;;
    *) return 0 ;;
  esac
  command=${command%%\"description\":*}
  command=${command%%\"tool_use_id\":*}
  # What may stand before and after a short name. JSON writes a line break as \n, a tab as \t.
  b='[!a-mo-qsu-z]' a='[!a-z]'
  if is_pieced || [ ! -r "$guard/filter.sh" ]; then return 0; fi
  if [ "${has_crlf-}" ]; then eval "$(tr -d '\r' <"$guard/filter.sh")"; else . "$guard/filter.sh"; fi
}

judge() {
  case ${XDG_STATE_HOME-} in
    /*) state=$XDG_STATE_HOME/remediate ;;
    *) state=$HOME/.local/state/remediate ;;
  esac
  python=python3
  command -v python3 >/dev/null || python=python
  # The bytecode is cached outside this folder, where git does not see it.
  printf '%s\n' "$call" | "$python" -I -S -X "pycache_prefix=$state/bytecode" -c '
import gc, sys
gc.disable()
sys.path.append(sys.argv[1].rpartition("/")[0])
from remediate.hook.main import main
main()' \
    "$guard" "$state" "${guard_from-}" "${CI-}" "$project_guard" \
    "${CLAUDE_CONFIG_DIR:-$HOME/.claude}/hooks/remediate"
}

project_guard=${CLAUDE_PROJECT_DIR-}/.claude/hooks/remediate
if [ "${guard_from-}" = header ] && [ "$guard" -ef "$project_guard" ]; then
  : # the project's settings are loaded, and run this guard already
elif could_matter && ! judge; then
  case $call in
    *'"UserPromptExpansion"'*) ;;
    *) echo '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "ask", "permissionDecisionReason": "remediate guard: This call may be risky, and the guard could not run to check it. Read it yourself before you approve it. To mend the guard, put Python 3.9 or later on PATH as python3, or run `remediate apply` again."}}' ;;
  esac
fi
