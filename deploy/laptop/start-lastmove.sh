#!/bin/sh
# Starts Lastmove for a classroom. First steps.txt, beside this file, explains it.

self=$(readlink -f "$0")
# A file manager gives it no window, in which an error could be read or the server stopped.
if [ ! -t 0 ] && [ -n "${DISPLAY:-}${WAYLAND_DISPLAY:-}" ] && [ "${1:-}" != here ]; then
  for terminal in 'x-terminal-emulator -e' 'gnome-terminal --' 'ptyxis --' 'konsole -e' 'xterm -e'; do
    command -v "${terminal% *}" >/dev/null && exec $terminal "$self" here
  done
fi

program=$(dirname "$self")/lastmove
data=$HOME/Lastmove
export LASTMOVE_LISTEN="${LASTMOVE_LISTEN:-0.0.0.0:7070}"

start() {
  mkdir -p "$data/backups" && cd "$data" || return
  echo "Your classes and matches are kept in $data"
  # A backup that fails, as on a full disk, must not cost the lesson.
  [ ! -e lastmove.db ] || "$program" backup backups --keep 60
  echo "Leave this window open. To stop Lastmove, close it."
  "$program" serve --open
}

start || {
  echo "Lastmove cannot go on here. Is it running in another window? Press Enter to close this window."
  read -r _
  exit 1
}
