# shellcheck shell=bash
# Sourced by the scripts that render one file each. Those that make films all take the same arguments.

# shellcheck source=pipelines/setup/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"

# geodesictrace's properties, and the frame's height over its width, for a script to set.
look=() shape=9/16

# read_arguments DEFAULT_WIDTH ARGUMENT...: sets output, width and changes.
read_arguments() {
  local name=${0##*/}
  output=${2:-$name.mp4} width=${3:-$1} changes=("${@:4}")
  if [[ $output != *.mp4 || ! $width =~ ^[1-9][0-9]{1,4}$ ]] || ((width % 4)); then
    echo "usage: pipelines/$name [FILM.mp4 [WIDTH [PROPERTY=VALUE...]]]    (default: $name.mp4 $1)" >&2
    echo "WIDTH is a multiple of 4. The properties are the camera's." >&2
    exit 2
  fi
}

# render_to FILE PIPELINE...: an older file stays until the new one is whole. The name never enters the pipeline,
# whose parser would read quotes in it.
render_to() {
  partial=$1.part
  exec 3>"$partial"
  trap 'rm -f -- "$partial"' EXIT
  prepare_plugin 3>&-
  gst-launch-1.0 -e --no-position "${@:2}" ! fdsink fd=3
  mv -- "$partial" "$1"
  echo "Wrote $1"
}

film_caps() {
  echo "video/x-raw,width=$width,height=$((width * ${shape%/*} / ${shape#*/} & ~1)),framerate=30/1"
}
film_encoder=(progressreport name=rendered update-freq=3 ! x264enc pass=quant quantizer=17 speed-preset=faster)

# render_film CAMERA...: the user's changes follow the camera's own properties, and so win.
render_film() {
  render_to "$output" "$@" "${changes[@]}" ! geodesictrace "${look[@]}" ! "$(film_caps)" ! "${film_encoder[@]}" ! mp4mux
}
