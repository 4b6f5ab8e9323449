# shellcheck shell=bash
# Sourced by the scripts that render one film each. They all take the same arguments.

# shellcheck source=pipelines/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"

# geodesictrace's properties, for a script to set.
look=()

# read_arguments DEFAULT_WIDTH ARGUMENT...: sets output, width and changes.
read_arguments() {
  local name=${0##*/}
  output=${2:-$name.mp4} width=${3:-$1} changes=("${@:4}")
  if [[ $output != *.mp4 || ! $width =~ ^[1-9][0-9]{1,4}$ ]] || ((width % 4)); then
    echo "usage: pipelines/$name [FILM.mp4 [WIDTH [PROPERTY=VALUE...]]]    (default: $name.mp4 $1)" >&2
    echo "WIDTH is a multiple of 4. The properties are geodesiccamsrc's." >&2
    exit 2
  fi
}

# render_film HEIGHT PROPERTY=VALUE...: an older file stays until the new one is whole.
render_film() {
  partial=$output.part
  exec 3>"$partial"
  trap 'rm -f -- "$partial"' EXIT
  prepare_plugin 3>&-
  gst-launch-1.0 -e --no-position geodesiccamsrc "${@:2}" "${changes[@]}" ! geodesictrace "${look[@]}" \
    ! "video/x-raw,width=$width,height=$1,framerate=30/1" ! progressreport name=rendered update-freq=3 \
    ! x264enc pass=quant quantizer=17 speed-preset=faster ! mp4mux ! fdsink fd=3
  mv -- "$partial" "$output"
  echo "Wrote $output"
}
