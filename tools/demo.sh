# shellcheck shell=bash disable=SC2154
# The demo, and the downloads that it needs. Sourced by ./dev.

sample_sha256=45cddc9490be69345cbdab64ca583be65987e864ca408038e648db99e10516cf

pull_model() { "$saccade" models pull "$1" >&2; }

is_sample() { [[ -f $1 && $(sha256sum <"$1") == "$sample_sha256  -" ]]; }

# Unpacks one file from Debian's package, with package lists of our own so that no root is needed.
sample_from_debian() (
  command -v apt-get >/dev/null || exit 1
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  mkdir -p "$scratch/lists/partial"
  apt=(apt-get -qq -o "Dir::State::Lists=$scratch/lists" -o "Dir::Cache=$scratch" -o "APT::Sandbox::User=$(id -un)")
  cd "$scratch" || exit
  "${apt[@]}" update >/dev/null 2>&1 || true # one unreachable source does not matter
  "${apt[@]}" download opencv-doc >&2 &&
    dpkg-deb --fsys-tarfile opencv-doc_*.deb | tar -xO --wildcards '*/vtest.avi' >"$1"
)

fetch_sample() {
  is_sample "$1" && return
  say "Fetching OpenCV's sample clip vtest.avi"
  curl --fail --silent --location --connect-timeout 15 --output "$1" \
    https://raw.githubusercontent.com/opencv/opencv/4.10.0/samples/data/vtest.avi || true
  is_sample "$1" && return
  say "OpenCV's repository is out of reach; taking the clip from Debian's opencv-doc"
  sample_from_debian "$1" || true
  is_sample "$1" || die "could not fetch the sample clip. Give the demo a video of your own: ./dev demo VIDEO"
}

demo_serve() {
  local out=$root/build/demo settings number=0 video
  (($#)) || fetch_sample "$out/vtest.avi"
  settings=$out/saccade.yaml
  printf 'version: 1\ncameras:\n' >"$settings"
  for video in "$@"; do
    video=$(realpath -e -- "$video")
    printf "  clip%d: {source: '%s', lines: {middle: [0, 0.7, 1, 0.7]}}\n" $((++number)) "${video//\'/\'\'}"
  done >>"$settings"
  (($#)) || cat >>"$settings" <<YAML
  crossing: {source: vtest.avi, classes: person, lines: {middle: [0.5, 1, 0.5, 0]}}
  square:
    {source: vtest.avi, classes: person, zones: {path: [0.3, 0.25, 1, 0.3, 1, 0.7, 0.3, 0.6]},
     alerts: {crowded: {path: 4}, tamper: true}}
YAML
  say "saccade serve $settings"
  exec "$saccade" serve "$settings"
}

demo_study() {
  local out=$root/build/demo/study part number=0 options=()
  mkdir -p "$out"
  if (($# == 0)); then
    # The sample as a recorder would leave it: in files that are named for their start.
    fetch_sample "$out/../vtest.avi"
    mkdir -p "$out/card"
    for part in 075920 075940 080000 080020; do
      [[ -f $out/card/20260512_$part.mp4 ]] ||
        ffmpeg -nostdin -v error -ss $((20 * number)) -t 20 -i "$out/../vtest.avi" -c:v mpeg4 -q:v 3 "$out/card/20260512_$part.mp4"
      number=$((number + 1))
    done
    set -- "$out/card"
    options=(--classes person --title "Sample footpaths")
  else
    out=$out/$(realpath -e -- "$@" | sha256sum | cut -c1-8)
    mkdir -p "$out"
  fi
  options+=(--tracks "$out/site.tracks" --workbook "$out/site.xlsx" --pdf "$out/site.pdf" --page)
  say "saccade study $* ${options[*]}"
  exec "$saccade" study "${options[@]}" -- "$@"
}

demo_enhance() {
  local out=$root/build/demo
  build release --target stent_lab
  "${saccade%/*}/stent_lab" video --seeds 2 --frames 45 --file "$out/xray.mkv"
  say "saccade enhance $out/xray.mkv -o $out/stent.png -o $out/stent.mp4 --report $out/stent.html"
  exec "$saccade" enhance "$out/xray.mkv" -o "$out/stent.png" -o "$out/stent.mp4" --report "$out/stent.html"
}

demo_fleet() {
  local out=$root/build/demo controller asked
  fetch_sample "$out/vtest.avi"
  rm -f "$out"/fleet.db*
  cat >"$out/fleet.yaml" <<YAML
version: 1
database: fleet-server.db
fleet:
  nodes: # all on this machine, each imitating a slower one
    pole: {tier: device, cores: 2, mbps: 24, slowdown: 24}
    cabinet: {tier: edge, cores: 2, mbps: 40, slowdown: 12}
    rack: {tier: cloud, cores: 1, slowdown: 4}
  cameras:
    square: {source: vtest.avi, node: pole}
    crossing: {source: vtest.avi, node: pole}
    gate: {source: vtest.avi, node: pole}
    kerb: {source: vtest.avi, node: pole, fps: 1}
YAML
  "$saccade" models pull scene-{10,12,14,16,18} >&2
  say "saccade fleet controller $out/fleet.yaml (it times the models first)"
  "$saccade" fleet controller "$out/fleet.yaml" &
  controller=$!
  # shellcheck disable=SC2064
  trap "kill $controller 2>/dev/null && wait" EXIT
  until sleep 1 && kill -0 "$controller" && "$saccade" fleet status >/dev/null 2>&1; do kill -0 "$controller"; done
  for asked in "square counts --line middle=0.5,1,0.5,0" "square boxes --classes person"; do
    say "saccade fleet request $asked --latency 1s"
    # shellcheck disable=SC2086
    "$saccade" fleet request $asked --latency 1s
  done
  for asked in "square vehicles 0.88" "square people 0.7" "square people 0.6" "crossing busy 0.75" "gate people 0.75" \
    "kerb vehicles 0.6" "kerb people 0.99"; do
    read -r camera task accuracy <<<"$asked"
    say "saccade fleet request $camera $task --latency 1s --accuracy $accuracy"
    "$saccade" fleet request "$camera" "$task" --latency 1s --accuracy "$accuracy" || true
  done
  sleep 10
  say "saccade fleet status"
  "$saccade" fleet status
  say "The page is at http://127.0.0.1:8750. Ctrl-C ends it."
  wait "$controller"
  exit
}

build_saccade() {
  enter_environment
  build release --target saccade
}

# Unless the whole program has been built already, this builds a small one that only counts.
demo_count() {
  local out=$root/build/demo video=${1:-} options=(--line "middle=0,0.6,1,0.6") fetching
  if [[ -z $video ]]; then
    video=$out/vtest.avi
    options=(--line "middle=0.5,1,0.5,0" --classes person)
    fetch_sample "$video" &
    fetching=$!
  elif [[ ! -e $video && $video != *://* ]]; then
    die "$video: there is no such file"
  fi
  if [[ -x $saccade ]]; then
    build_saccade
  else
    enter_quick_environment
    build quick
    saccade=$root/build/quick/bin/saccade-count
  fi
  [[ -z ${fetching:-} ]] || wait "$fetching"
  say "${saccade#"$root/"} count $video ${options[*]} --annotate $out/annotated.mp4"
  "$saccade" count "${options[@]}" --annotate "$out/annotated.mp4" -- "$video"
}

demo() {
  mkdir -p "$root/build/demo"
  case ${1:-} in
    serve | study | enhance | fleet)
      build_saccade
      "demo_$1" "${@:2}"
      ;;
    *) demo_count "$@" ;;
  esac
}
